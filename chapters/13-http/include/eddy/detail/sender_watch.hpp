#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>

#include <eddy/channel_handler_context.hpp>

namespace eddy::detail {

/// Notices a peer that is taking too long over what it has begun to send. Any byte restarts a read
/// time-out, so that cannot. It is for a handler on the loop, and ends with that handler.
class SenderWatch {
public:
    /// Zero `patience` turns it off.
    SenderWatch(Delay patience, std::size_t minBytes) noexcept
        : patience_{patience}, minBytes_{std::max<std::size_t>(minBytes, 1)} {}

    /// Unless it is watching already, starts to. It calls `giveUp`, and stops, when a period of
    /// `patience` has brought fewer than `minBytes` and ends with the channel reading.
    void start(ChannelHandlerContext& ctx, Task giveUp);
    void stop();

    /// Counts bytes towards this period.
    void credit(std::size_t bytes) noexcept { bytes_ += bytes; }

private:
    Delay patience_;
    std::size_t minBytes_;
    std::size_t bytes_ = 0;
    std::optional<Future<void>> timer_;
};

}  // namespace eddy::detail
