#pragma once

// A fence is a pair of comment lines round a function's body, "lab: begin NAME" and "lab: end
// NAME".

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

/// What a starter has inside a fence: the contract, and a call that ends the program.
std::string stubFor(const Task& task, const Body& body, std::string_view reference);

/// Whether `lines` have no code but that call.
bool isStub(std::string_view lines);

}  // namespace eddy::lab
