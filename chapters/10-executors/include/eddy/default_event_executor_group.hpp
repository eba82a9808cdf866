#pragma once

#include <cstddef>

#include <eddy/channel_pipeline.hpp>
#include <eddy/event_executor_group.hpp>

namespace eddy {

/// How much may wait for one handler that runs on an executor. Past either figure its channel
/// stops reading, until both are down to half. What has been read by then is still queued.
struct BacklogLimit {
    std::size_t events = 256;
    std::size_t bytes = std::size_t{256} * 1024;
};

/// Threads for handlers that block: `pipeline.addLast<Handler>(group)`. Any thread may use it.
///
/// Each channel is pinned to one of the threads, which runs all that channel's handlers from this
/// group, in order. Channels share threads, so one may wait for another. If the group shuts down
/// while a channel still needs it, that channel is closed.
///
/// Every message that was read reaches its handler, even after the channel has closed, and the
/// destructor waits for that. A handler whose work is only for the reply should check `isOpen()`.
class DefaultEventExecutorGroup final : public EventExecutorGroup, public detail::HandlerHost {
public:
    /// No threads means 2 for each core.
    explicit DefaultEventExecutorGroup(std::size_t threads = 0, const ExecutorOptions& options = {},
                                       BacklogLimit limit = {});

private:
    ContextFactory contextFactory() const override;

    BacklogLimit limit_;
};

}  // namespace eddy
