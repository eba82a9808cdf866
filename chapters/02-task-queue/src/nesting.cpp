#include <deque>
#include <utility>

#include <eddy/detail/nesting.hpp>

namespace eddy::detail {
namespace {

constexpr int kDeepestStep = 64;

thread_local int stepDepth = 0;

// Set only at the greatest depth. The queue itself is on the stack, since a future may be destroyed
// after a thread's own variables have been.
thread_local std::deque<Task>* putOffSteps = nullptr;

/// Runs `first`, and then each step that it leads to, one after another.
void runInTurn(Task first) {
    std::deque<Task> steps;
    steps.push_back(std::move(first));
    putOffSteps = &steps;
    while (runPutOffStep()) {
    }
    putOffSteps = nullptr;
}

}  // namespace

void runNested(Task step) noexcept {
    if (putOffSteps != nullptr) {
        putOffSteps->push_back(std::move(step));
        return;
    }
    if (++stepDepth < kDeepestStep) {
        step();
        step = {};  // what it captured may lead to more steps too
    } else {
        runInTurn(std::move(step));
    }
    --stepDepth;
}

int nestingDepth() noexcept {
    return stepDepth;
}

bool runPutOffStep() noexcept {
    if (putOffSteps == nullptr || putOffSteps->empty()) {
        return false;
    }
    Task step = std::move(putOffSteps->front());
    putOffSteps->pop_front();
    step();
    return true;
}

}  // namespace eddy::detail
