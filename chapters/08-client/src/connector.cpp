#include <algorithm>

#include <eddy/connect_options.hpp>
#include <eddy/detail/connector.hpp>
#include <eddy/detail/trace.hpp>

namespace eddy::detail {

// lab: begin connecting
Connector::Connector(const ChannelPromise& connected, const SocketAddress& local)
    : connected_{connected}, channel_{connected.future().channel()}, local_{local} {}

template <typename Step>
void Connector::proceed(Step step) {
    try {
        if (!connected_.future().isDone()) {
            step();
        }
    } catch (...) {
        connected_.tryFailure(std::current_exception());
    }
}

void Connector::begin() {
    const Delay timeout = channel_->option(option::kConnectTimeout);
    if (timeout.length() > Duration::zero()) {
        deadline_ = timeout.after(channel_->eventLoop().now());
    }
    connected_.future().addListener(
        [self = shared_from_this()](const ChannelFuture& result) { self->finish(result); });
    channel_->closeFuture().addListener([weak = weak_from_this()](const ChannelFuture&) {
        if (const auto self = weak.lock()) {
            self->proceed(
                [] { throw ClosedChannelException{"the channel was closed while it connected"}; });
        }
    });
}

void Connector::connectTo(const SocketAddress& address) {
    begin();
    proceed([&] { tryAddresses({address}); });
}

void Connector::connectTo(const std::string& host, std::uint16_t port) {
    begin();
    proceed([&] {
        failAt(deadline_, connected_, "look up \"" + host + "\"");
        EDDY_TRACE("lookUp", {"channel", channel_->id()}, {"host", host});
        lookUp_ = resolveInBackground(channel_->eventLoop(), host, port);
        lookUp_->addListener([self = shared_from_this()](const Future<Addresses>& answer) {
            // It is done, so `sync` returns or throws at once.
            self->proceed([&] { self->tryAddresses(answer.sync()); });
        });
    });
}

void Connector::tryAddresses(Addresses addresses) {
    addresses_ = std::move(addresses);
    if (local_.family() != AF_UNSPEC) {
        channel_->setOption(kLocalAddress, local_);
        // If all are of another family, they stay, and the attempt's failure says what is wrong.
        const auto isOther = [this](const SocketAddress& to) {
            return to.family() != local_.family();
        };
        if (!std::ranges::all_of(addresses_, isOther)) {
            std::erase_if(addresses_, isOther);
        }
    }
    tryNextAddress();
}

void Connector::tryNextAddress() {
    // Each address gets an equal part of the time that is left, so that one which never answers
    // cannot use up the others' chance.
    const TimePoint now = channel_->eventLoop().now();
    const auto addressesLeft = static_cast<Duration::rep>(addresses_.size() - tried_);
    const TimePoint deadline =
        deadline_ == kNever ? kNever : now + (deadline_ - now) / addressesLeft;

    const SocketAddress address = addresses_[tried_++];
    const ChannelPromise attempt = channel_->newPromise();
    failAt(deadline, attempt, "connect " + address.toString());
    channel_->connect(address, attempt)
        .addListener([self = shared_from_this()](const ChannelFuture& ended) {
            self->proceed([&] { self->onAttemptEnded(ended); });
        });
}

void Connector::onAttemptEnded(const ChannelFuture& attempt) {
    if (attempt.isSuccess()) {
        connected_.trySuccess();
    } else if (tried_ < addresses_.size() && channel_->isOpen()) {
        tryNextAddress();
    } else {
        connected_.tryFailure(attempt.cause());
    }
}

void Connector::failAt(TimePoint deadline, const Promise<void>& promise, std::string what) {
    if (timer_) {
        timer_->cancel();
    }
    EventExecutor& loop = channel_->eventLoop();
    timer_ = loop.schedule(
        [promise, what = std::move(what)] { promise.tryFailure(ConnectTimeoutException{what}); },
        deadline - loop.now());
}

void Connector::finish(const Future<void>& result) {
    if (timer_) {
        timer_->cancel();
    }
    if (lookUp_) {
        lookUp_->cancel();
    }
    if (!result.isSuccess() && channel_->isOpen()) {
        channel_->close();  // which also ends an attempt that is under way
    }
}
// lab: end connecting

}  // namespace eddy::detail
