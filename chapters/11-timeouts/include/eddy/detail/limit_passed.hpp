#pragma once

#include <exception>

#include <eddy/channel_handler_context.hpp>

namespace eddy::detail {

enum class Report : bool { BeforeClose, AfterClose };

/// How a limit or a time-out ends a connection: the first to call this for a channel fires `cause`
/// and closes it. Handlers see the close, but neither they nor a drain can put it off.
void endForLimit(ChannelHandlerContext& ctx, const std::exception_ptr& cause, Report when);

}  // namespace eddy::detail
