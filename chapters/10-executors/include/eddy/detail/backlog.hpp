#pragma once

#include <cstddef>

#include <eddy/channel.hpp>
#include <eddy/default_event_executor_group.hpp>

namespace eddy::detail {

/// Counts the callbacks that one handler has waiting on its executor, and holds reading back while
/// there are too many. The channel's loop only.
class Backlog {
public:
    explicit Backlog(BacklogLimit limit) noexcept : limit_{limit} {}

    void onQueued(Channel& channel, std::size_t bytes);
    void onFinished(std::size_t bytes);

    // lab: begin empty
    bool isEmpty() const noexcept { return events_ == 0 || abandoned_; }
    // lab: end empty

    /// Runs `then` once the backlog is empty, and reads nothing until it is. If the loop has to
    /// end first, `then` runs all the same.
    void whenEmpty(ChannelHandlerContext& ctx, Task then);

private:
    BacklogLimit limit_;
    // lab: begin state
    std::size_t events_ = 0;
    std::size_t bytes_ = 0;
    ReadPause pause_;
    Promise<void> emptied_;  // void unless someone waits for that
    bool abandoned_ = false;
    // lab: end state
};

}  // namespace eddy::detail
