#pragma once

#include <eddy/task.hpp>

// A listener completes a future, whose listener completes another; or a value holds a future, whose
// value holds another. Followed by plain calls, a long chain of either would overflow the stack.
namespace eddy::detail {

/// Runs `step`, which must not throw, and destroys it. If this thread is already too many steps
/// deep, it is put off until the step that is running has returned.
void runNested(Task step) noexcept;

/// How many steps deep this thread is.
int nestingDepth() noexcept;

/// Runs the oldest step that this thread has put off. Returns false if there is none.
bool runPutOffStep() noexcept;

}  // namespace eddy::detail
