#pragma once

#include <functional>
#include <memory>

#include <eddy/channel_handler.hpp>
#include <eddy/event_executor.hpp>

namespace eddy::detail {

/// Takes a handler's place on the channel's loop, and has the handler's callbacks run elsewhere.
class StandIn : public ChannelHandler {
public:
    /// Where the real handler runs.
    virtual std::shared_ptr<EventExecutor> executor() const noexcept = 0;

    /// Whether a callback that was handed over has yet to finish.
    virtual bool isBusy() const noexcept = 0;

    /// Runs `then` on the loop, as soon as the stand-in is not busy.
    virtual void whenFinished(ChannelHandlerContext& ctx, Task then) = 0;
};

/// Makes a handler's stand-in. It is called on the channel's loop.
using StandInFactory =
    std::function<std::shared_ptr<StandIn>(Channel&, std::shared_ptr<ChannelHandler>)>;

/// Something that can run handlers away from their channel's loop.
class HandlerHost {
public:
    /// The factory may outlive the host.
    virtual StandInFactory standInFactory() const = 0;

protected:
    ~HandlerHost() = default;
};

}  // namespace eddy::detail
