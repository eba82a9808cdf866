#pragma once

#include "testing/test.hpp"

namespace eddy::testing {

/// The events that Netty recorded in `traces/NAME.txt`.
Lines recording(const std::string& name);

/// What Eddy must do in that scenario: the recording, changed by `differences/NAME.diff` if there
/// is one, for the transport under test or for all. Such a file holds the whole recording, with "-"
/// before each line that Eddy leaves out and "+" before each that it adds. Throws if its Netty side
/// is not the recording.
Lines expectation(const std::string& name);

}  // namespace eddy::testing
