#include "task_loop.hpp"

namespace eddy::ch02 {

using detail::Wakeup;

TaskLoop::TaskLoop(int ioRatio, ExecutorOptions options, SelectStrategy strategy)
    : SingleThreadEventLoop{std::move(options), std::move(strategy)}, ioRatio_{ioRatio} {}

void TaskLoop::run() {
    do {
        const Wakeup wakeup = select();
        if (wakeup.failed()) {
            throw std::system_error{wakeup.error, "epoll_wait"};
        }
        const Duration ioTime = wakeup.hasKeys() ? processSelectedKeys() : Duration::zero();
        runAllTasks(ioRatio_.taskBudget(ioTime));
    } while (!closeAllAndConfirmShutdown());
}

}  // namespace eddy::ch02
