#pragma once

#include <cstddef>
#include <memory>
#include <vector>

#include <eddy/detail/backlog.hpp>

namespace eddy::detail {

/// The context of a handler that runs on an executor. Each callback becomes a task there. What the
/// handler then does with its context hops back to the loop, as a call from any other thread would.
class OffloadedContext final : public ChannelHandlerContext {
public:
    /// One callback of the handler, with its arguments. It does not throw.
    using Call = UniqueFunction<ChannelHandler&, ChannelHandlerContext&>;

    OffloadedContext(Channel& channel, NewHandler&& handler, SingleThreadEventExecutor& executor,
                     BacklogLimit limit);

    EventExecutor& executor() const override { return *executor_; }

    /// Has the executor make `call`, which brings `bytes` of input. The channel's loop only.
    void handOver(Call call, std::size_t bytes = 0);

    /// The same for handlerAdded and handlerRemoved, between which the context stays in the list.
    void handOverFirst(Call call);
    void handOverLast(Call call);

private:
    static ChannelHandler& standIn();

    void unlink(ChannelHandlerContext* heir) override;
    bool isBusy() const noexcept override { return !backlog_.isEmpty(); }
    void whenIdle(Task then) override { backlog_.whenEmpty(*this, std::move(then)); }
    HandlerLocals* locals() override { return locals_ ? &*locals_ : nullptr; }

    std::shared_ptr<ChannelHandler> callee_;
    std::optional<HandlerLocals> locals_;  // the executor's, where all else here is the loop's
    const std::shared_ptr<SingleThreadEventExecutor> executor_;
    Backlog backlog_;

    // lab: begin state
    void runWithoutExecutor(Task task);

    std::vector<Task> owed_;  // callbacks that the executor has refused
    bool wasAdded_ = false;
    // lab: end state
};

}  // namespace eddy::detail
