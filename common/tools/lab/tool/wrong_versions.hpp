#pragma once

#include "lab/tool/course.hpp"

namespace eddy::lab {

inline constexpr const char* kSealedSuffix = ".txt";

/// `text` turned half way round the printable characters, so that nobody reads it by accident. To
/// do it again undoes it, as `workspace/build.mk` does with `tr`.
std::string sealed(std::string text);

/// In a workspace, the sealed copy of a given file, which holds its wrong versions too.
inline std::string sealedPath(const std::string& file) {
    return ".eddy/sealed/" + file + kSealedSuffix;
}

/// What a workspace needs for the lab's Catch task, if it has one: the symptoms, and a sealed copy
/// of each file that `faults.toml` changes. Throws LabError if that has a mistake.
Files wrongVersions(const Course& course, const Lab& lab);

}  // namespace eddy::lab
