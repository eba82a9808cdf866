#pragma once

#include "lab/tool/course.hpp"

namespace eddy::lab {

/// The part of the instructor's changes that a workspace for `lab` carries, so that `make next` and
/// `make update` need nothing else of the instructor's. It has no hidden test, no wrong version in
/// the clear, and no answer that `make solution` would not show.
Files handedOutChanges(const Course& course, const Lab& lab);

}  // namespace eddy::lab
