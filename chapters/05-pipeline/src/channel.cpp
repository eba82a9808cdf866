#include <eddy/channel.hpp>
#include <eddy/detail/handler_errors.hpp>
#include <eddy/detail/pipeline_ends.hpp>
#include <eddy/log.hpp>

namespace eddy {

Channel::Channel()
    : ChannelOutboundInvoker{nullptr},
      pipeline_{std::make_shared<ChannelHandlerContext>(*this, "head",
                                                        std::make_shared<detail::Head>(*this)),
                std::make_shared<ChannelHandlerContext>(*this, "tail",
                                                        std::make_shared<detail::Tail>())} {
    startFrom(*pipeline_.tail_);
}

detail::TransportListener& Channel::head() const noexcept {
    return static_cast<detail::Head&>(pipeline_.headHandler());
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
        promise.tryFailure(std::make_exception_ptr(ClosedChannelException{}));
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
