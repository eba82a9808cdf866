#pragma once

#include <cstddef>
#include <memory>
#include <vector>

#include <eddy/detail/backlog.hpp>

namespace eddy::detail {

/// Stands in the pipeline, on the loop, for a handler that runs on an executor. Each callback
/// becomes a task there. What the handler then does with its context hops back to the loop, as a
/// call from any other thread would.
class OffloadedHandler final : public StandIn,
                               public std::enable_shared_from_this<OffloadedHandler> {
public:
    OffloadedHandler(std::shared_ptr<ChannelHandler> handler, SingleThreadEventExecutor& executor,
                     BacklogLimit limit);

    std::shared_ptr<EventExecutor> executor() const noexcept override { return executor_; }
    bool isBusy() const noexcept override { return !backlog_.isEmpty(); }
    void whenFinished(ChannelHandlerContext& ctx, Task then) override;

    void handlerAdded(ChannelHandlerContext& ctx) override;
    void handlerRemoved(ChannelHandlerContext& ctx) override;
    void channelRegistered(ChannelHandlerContext& ctx) override;
    void channelActive(ChannelHandlerContext& ctx) override;
    void channelRead(ChannelHandlerContext& ctx, Message&& message) override;
    void channelReadComplete(ChannelHandlerContext& ctx) override;
    void userEventTriggered(ChannelHandlerContext& ctx, Message&& event) override;
    void channelWritabilityChanged(ChannelHandlerContext& ctx) override;
    void exceptionCaught(ChannelHandlerContext& ctx, const std::exception_ptr& cause) override;
    void channelInactive(ChannelHandlerContext& ctx) override;
    void channelUnregistered(ChannelHandlerContext& ctx) override;
    void bind(ChannelHandlerContext& ctx, const SocketAddress& local,
              const ChannelPromise& promise) override;
    void connect(ChannelHandlerContext& ctx, const SocketAddress& remote,
                 const ChannelPromise& promise) override;
    void read(ChannelHandlerContext& ctx) override;
    void write(ChannelHandlerContext& ctx, Message&& message,
               const ChannelPromise& promise) override;
    void flush(ChannelHandlerContext& ctx) override;
    void close(ChannelHandlerContext& ctx, const ChannelPromise& promise) override;

private:
    /// One callback of the real handler, with its arguments. It does not throw.
    using Call = UniqueFunction<ChannelHandler&, ChannelHandlerContext&>;

    template <auto Callback, typename... Arguments>
    static Call eventCall(Event event, Arguments... arguments);
    template <auto Callback, typename... Arguments>
    static Call operationCall(Event event, ChannelPromise promise, Arguments... arguments);

    void handOver(ChannelHandlerContext& ctx, Call call, std::size_t bytes = 0);
    void runWithoutExecutor(Channel& channel, Task task);

    std::shared_ptr<ChannelHandler> handler_;
    const std::shared_ptr<SingleThreadEventExecutor> executor_;
    Backlog backlog_;
    std::vector<Task> owed_;  // callbacks that the executor has refused
};

}  // namespace eddy::detail
