#pragma once

#include <functional>

namespace eddy::lab {

/// Calls `work` for each index below `count`, in a child process of its own, `jobs` at a time.
/// `done` hears here of each as it ends, and whether `work` returned.
///
/// Threads would not do: after a learner's program, `runConfined` ends every descendant of the
/// process that ran it.
void inWorkers(std::size_t count, std::size_t jobs, const std::function<void(std::size_t)>& work,
               const std::function<void(std::size_t, bool)>& done);

}  // namespace eddy::lab
