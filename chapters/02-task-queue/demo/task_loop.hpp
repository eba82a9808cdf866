#pragma once

#include <eddy/detail/io_ratio.hpp>
#include <eddy/detail/single_thread_event_loop.hpp>

namespace eddy::ch02 {

/// A loop that shares its thread between I/O and tasks.
class TaskLoop final : public detail::SingleThreadEventLoop {
public:
    explicit TaskLoop(int ioRatio = 50, ExecutorOptions options = {.name = "loop"},
                      SelectStrategy strategy = defaultSelectStrategy);

private:
    void run() override;

    detail::IoRatio ioRatio_;
};

}  // namespace eddy::ch02
