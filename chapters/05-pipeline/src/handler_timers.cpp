// Timers that end with their handler.

#include <vector>

#include <eddy/channel.hpp>
#include <eddy/detail/handler_errors.hpp>
#include <eddy/detail/handler_locals.hpp>

namespace eddy {
namespace {

/// One handler's timers. To destroy it is to cancel them.
class HandlerTimers {
public:
    HandlerTimers() = default;
    HandlerTimers(HandlerTimers&&) noexcept = default;
    HandlerTimers& operator=(HandlerTimers&&) = delete;

    ~HandlerTimers() {
        for (const Future<void>& timer : timers_) {
            timer.cancel();
        }
    }

    void add(const Future<void>& timer) {
        if (timers_.size() == timers_.capacity()) {  // seldom enough to cost a constant for each
            std::erase_if(timers_, [](const Future<void>& old) { return old.isDone(); });
            timers_.reserve(2 * timers_.size());
        }
        timers_.push_back(timer);
    }

private:
    std::vector<Future<void>> timers_;
};

/// Makes `task` one of the handler's callbacks, as far as exceptions go.
Task asCallback(ChannelHandlerContext& ctx, Task task) {
    if (!ctx.executor().inEventLoop()) {
        throw std::logic_error{"only " + ctx.name() + "'s own executor may set a timer for it"};
    }
    if (!task) {
        throw std::invalid_argument{ctx.name() + " set a timer with an empty task"};
    }
    return [handle = ctx.handle(), task = std::move(task)]() mutable {
        try {
            task();
        } catch (...) {
            const detail::HandlerLocals* locals = detail::localsOf(*handle);
            detail::reportException(*handle, locals != nullptr ? locals->handler : nullptr,
                                    std::current_exception());
        }
    };
}

Future<void> endWithHandler(ChannelHandlerContext& ctx, Future<void> timer) {
    if (detail::HandlerLocals* locals = detail::localsOf(ctx)) {
        locals->parts.part<HandlerTimers>().add(timer);
    } else {
        timer.cancel();
    }
    return timer;
}

}  // namespace

Future<void> ChannelHandlerContext::schedule(Task task, Delay delay) {
    return endWithHandler(*this, executor().schedule(asCallback(*this, std::move(task)), delay));
}

Future<void> ChannelHandlerContext::scheduleAtFixedRate(Task task, Delay initialDelay,
                                                        Delay period) {
    return endWithHandler(*this, executor().scheduleAtFixedRate(asCallback(*this, std::move(task)),
                                                                initialDelay, period));
}

}  // namespace eddy
