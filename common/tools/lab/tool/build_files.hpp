#pragma once

#include "lab/core/manifest.hpp"

namespace eddy::lab {

/// Adds what `workspace/build.mk` needs to know about `files`: the include paths, <eddy/eddy.hpp>
/// and the lists of sources.
void addBuildFiles(const Lab& lab, Files& files);

}  // namespace eddy::lab
