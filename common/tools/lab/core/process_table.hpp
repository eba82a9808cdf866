#pragma once

#include <sys/types.h>

#include <cstddef>

namespace eddy::lab {

/// How many threads `user` has, in all the processes that /proc shows.
std::size_t threadsOf(uid_t user);

/// The bytes that this process's descendants have resident, leaving out mapped files.
std::size_t descendantsMemory();

/// Kills and reaps this process's children, and then the orphans that it inherits from them.
void endDescendants();

}  // namespace eddy::lab
