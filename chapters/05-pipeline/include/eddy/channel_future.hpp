#pragma once

#include <memory>
#include <utility>

#include <eddy/future.hpp>

namespace eddy {

class Channel;

/// The result of an operation on a channel. Any thread.
class ChannelFuture : public Future<void> {
public:
    ChannelFuture(Future<void> future, std::shared_ptr<Channel> channel) noexcept
        : Future<void>{std::move(future)}, channel_{std::move(channel)} {}

    /// Valid at once, before the operation has finished and even if it fails.
    std::shared_ptr<Channel> channel() const noexcept { return channel_; }

    /// Awaits, then returns the channel or throws the cause.
    std::shared_ptr<Channel> sync(Delay limit = Duration::max()) const {
        Future<void>::sync(limit);
        return channel_;
    }

    /// As for any future, but the listener is given this ChannelFuture.
    template <std::invocable<const ChannelFuture&> Listener>
    void addListener(Listener listener) const {
        Future<void>::addListener(
            [self = *this, listener = std::move(listener)](const Future<void>&) mutable {
                listener(std::as_const(self));
            });
    }

    /// As for any future, but `function` may take the channel, as `sync` returns it.
    template <typename Function>
    auto then(Function function) const {
        if constexpr (std::invocable<Function&>) {
            return Future<void>::then(std::move(function));
        } else {
            static_assert(std::invocable<Function&, const std::shared_ptr<Channel>&>,
                          "then's function must take a std::shared_ptr<Channel>, or nothing");
            return Future<void>::then(
                [channel = channel_, function = std::move(function)]() mutable {
                    return function(std::as_const(channel));
                });
        }
    }

private:
    std::shared_ptr<Channel> channel_;
};

/// Completes a ChannelFuture. Get one from `newPromise()`. Any thread.
class ChannelPromise : public Promise<void> {
public:
    /// The void promise. A failure that it is given goes to `exceptionCaught`.
    ChannelPromise() noexcept = default;

    ChannelPromise(Promise<void> promise, std::shared_ptr<Channel> channel) noexcept
        : Promise<void>{std::move(promise)}, channel_{std::move(channel)} {}

    ChannelFuture future() const noexcept { return {Promise<void>::future(), channel_}; }

private:
    std::shared_ptr<Channel> channel_;
};

}  // namespace eddy
