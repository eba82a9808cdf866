#pragma once

// A fence is a pair of comment lines round what a learner writes, "lab: begin NAME" and "lab: end
// NAME".

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "lab/core/manifest.hpp"

namespace eddy::lab {

/// The names of the fences that begin in `source`.
std::vector<std::string> fenceNames(std::string_view source);

/// The lines inside a fence, or nothing if either of its comments is missing.
std::optional<std::string> fenced(std::string_view source, const std::string& name);

/// `source` with `lines` inside the fence, or unchanged if it has no such fence.
std::string withFenced(std::string_view source, const std::string& name, std::string_view lines);

/// `source` with every fence empty.
std::string frameOf(std::string_view source);

/// `lines` with no white space, and no comment that starts with two slashes.
std::string bareCode(std::string_view lines);

/// Whether `lines` have no code but one EDDY_TODO.
bool isStub(std::string_view lines);

/// Whether they have one anywhere.
bool hasTodo(std::string_view lines);

}  // namespace eddy::lab
