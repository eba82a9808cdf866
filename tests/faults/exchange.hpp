#pragma once

#include <string>

#include "testing/test.hpp"

namespace eddy::testing {

struct Outcome {
    /// What the client got back of its request.
    std::string echoed;
    /// Every error that the library threw, fired, logged or put in a future.
    std::string reports;
};

/// A whole life of the library, in which it makes every system call that it knows: groups start, a
/// server binds, and a client finds it by name, sends, ends its stream and reads the echo, while
/// the selectors are rebuilt. Then everything stops. Both ends are Eddy's, so every call is too.
///
/// It throws if anything hangs, or if a loop does not go to sleep afterwards.
Outcome exchange(const std::string& request);

}  // namespace eddy::testing
