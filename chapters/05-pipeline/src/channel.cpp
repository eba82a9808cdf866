#include <eddy/channel.hpp>
#include <eddy/detail/handler_errors.hpp>
#include <eddy/log.hpp>

namespace eddy {

namespace {

/// The context of the head or the tail. Those two are part of the channel, so it does not own them.
template <typename End>
std::shared_ptr<ChannelHandlerContext> contextOfEnd(ChannelHandlerContext::Key key,
                                                    Channel& channel, End& end) {
    static const auto& name = *new std::string{End::kName};  // kept for ever, as first names are
    detail::NewHandler handler{std::shared_ptr<End>{std::shared_ptr<void>{}, &end}};
    handler.firstName = &name;
    return std::make_shared<ChannelHandlerContext>(key, channel, std::string{}, std::move(handler));
}

}  // namespace

Channel::Channel()
    : ChannelOutboundInvoker{nullptr},
      pipeline_{contextOfEnd({}, *this, head_), contextOfEnd({}, *this, tail_)} {
    startFrom(*pipeline_.tail_);
}

EventExecutor& Channel::eventLoop() const {
    EventExecutor* loop = parts_.transport->loop();
    if (loop == nullptr) {
        throw std::logic_error{"the channel has not been registered with a loop"};
    }
    return *loop;
}

ChannelFuture Channel::shutdownOutput(const ChannelPromise& promise) {
    const auto shutDown = [this, promise] {
        try {
            if (!isActive()) {
                throw ClosedChannelException{"the channel is not connected"};
            }
            parts_.writer->shutdownOutput(promise);
        } catch (...) {
            detail::failOperation(*this, promise, std::current_exception());
        }
    };
    if (inEventLoop()) {
        shutDown();
    } else if (!parts_.transport->invokeLater(shutDown)) {
        promise.tryFailure(ClosedChannelException{});
    }
    return promise.future();
}

void Channel::setAutoRead(bool on) {
    if (autoRead_.exchange(on) == on) {
        return;
    }
    if (on) {
        read();
    } else if (inEventLoop()) {
        parts_.transport->cancelRead();
    } else {
        parts_.transport->invokeLater([this] {
            if (!isAutoRead()) {  // the loop may have turned it on again since
                parts_.transport->cancelRead();
            }
        });
    }
}

void Channel::applyOption(std::string_view name, Task set) {
    if (!inEventLoop()) {
        parts_.transport->invokeLater([this, name, set = std::move(set)]() mutable {
            try {
                applyOption(name, std::move(set));
            } catch (...) {
                pipeline_.fireExceptionCaught(std::current_exception());
            }
        });
        return;
    }
    try {
        set();
    } catch (const std::invalid_argument& mistake) {
        throw std::invalid_argument{"cannot set option::" + std::string{name} + ": " +
                                    mistake.what()};
    }
}

Message& Channel::attribute(const std::string& name, Message&& initial) {
    for (auto& [key, value] : attributes_) {
        if (key == name) {
            return value;
        }
    }
    return attributes_.emplace_front(name, std::move(initial)).second;
}

void Channel::clearAttributesLater() {
    // Two channels that name each other in attributes would otherwise never be freed.
    if (!attributes_.empty()) {
        parts_.transport->invokeLater([this] { std::exchange(attributes_, {}); });
    }
}

void Channel::onUnhandledException(const std::exception_ptr& cause) {
    detail::log(LogLevel::Warning,
                "channel " + std::to_string(id()) + ": no handler dealt with " + describe(cause));
}

}  // namespace eddy
