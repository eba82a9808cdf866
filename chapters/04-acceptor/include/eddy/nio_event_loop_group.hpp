#pragma once

#include <cstddef>

#include <eddy/event_executor_group.hpp>
#include <eddy/nio_event_loop.hpp>

namespace eddy {

/// A group of NioEventLoops. Their selectors open at once; each thread starts with its first task.
/// Any thread may call any function.
class NioEventLoopGroup final : public EventLoopGroup {
public:
    /// No threads means 2 for each core.
    explicit NioEventLoopGroup(std::size_t threads = 0, const EventLoopOptions& options = {});

    NioEventLoop& next() noexcept { return static_cast<NioEventLoop&>(EventLoopGroup::next()); }
    NioEventLoop& at(std::size_t i) { return static_cast<NioEventLoop&>(EventLoopGroup::at(i)); }

    void setIoRatio(int percent);
    void rebuildSelectors();
};

}  // namespace eddy
