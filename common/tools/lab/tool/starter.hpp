#pragma once

#include "lab/core/manifest.hpp"

namespace eddy::lab {

/// What a starter has inside a fence, in place of `reference`. For a body that is its contract and
/// a call that ends the program. For a part it is such a stub of each function that the manifest
/// names, and none of the part's private state or helpers.
/// Throws LabError if the part has no such function.
std::string stubFor(const Task& task, const Body& body, std::string_view reference);

/// `files` with a stub in each of the lab's fences.
Files starterOf(const Lab& lab, Files files);

/// The same, but only for the answers that `make solution` does not show.
Files withoutSecrets(Lab lab, Files files);

}  // namespace eddy::lab
