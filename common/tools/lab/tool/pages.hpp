#pragma once

#include "lab/core/text.hpp"

namespace eddy::lab {

/// The course's pages were written for the whole course. This makes those in `kit` true of a
/// workspace for lab `number`: a link to a file that is not there becomes plain text, and the lab's
/// own commands lose their `CH=`.
void fitPagesToWorkspace(int number, Files& kit);

}  // namespace eddy::lab
