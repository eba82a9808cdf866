#pragma once

#include <exception>

#include <eddy/channel.hpp>

/// Where a handler's exceptions go. Call the "current" functions from inside a catch block.
namespace eddy::detail {

/// The current exception. A message of the wrong type now also names the handler at `ctx`.
std::exception_ptr blameCurrentException(const ChannelHandlerContext& ctx);

/// Gives `cause` to `handler`'s own exceptionCaught, or to the next handler's if `handler` is null.
void reportException(ChannelHandlerContext& ctx, ChannelHandler* handler,
                     const std::exception_ptr& cause) noexcept;

/// For a callback with no promise: reports what it threw. What exceptionCaught throws is only
/// logged.
void routeCurrentException(ChannelHandlerContext& ctx, ChannelHandler* handler,
                           Event event) noexcept;

/// For a `handlerAdded`: throws std::logic_error if the handler was added with an executor group.
void requireOnLoop(const ChannelHandlerContext& ctx);

/// Fails an outbound operation: its promise, or for a void promise the pipeline from its head.
/// Any thread.
inline void failOperation(Channel& channel, const Promise<void>& promise,
                          const std::exception_ptr& cause) {
    channel.unsafe().owner().onWriteFailed(promise, cause);
}

}  // namespace eddy::detail
