#pragma once

#include <eddy/channel_handler.hpp>
#include <eddy/channel_option.hpp>

namespace eddy::detail {

/// What the library keeps for one handler in one pipeline, such as its timers. It is made on
/// demand, and destroyed just before `handlerRemoved`. The handler's executor only.
struct HandlerLocals {
    ChannelHandler* handler;
    AttributeMap parts;
};

/// Null once the handler has been removed.
HandlerLocals* localsOf(ChannelHandlerContext& ctx);

}  // namespace eddy::detail
