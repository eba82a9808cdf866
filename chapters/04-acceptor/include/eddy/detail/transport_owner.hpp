#pragma once

#include <exception>
#include <memory>

#include <eddy/future.hpp>
#include <eddy/message.hpp>

namespace eddy::detail {

/// Whoever has a transport, and hears what it reports. Calls come on the transport's loop.
class TransportOwner {
public:
    virtual ~TransportOwner() = default;

    /// A share of this owner, and so of its transport. Any thread.
    virtual std::shared_ptr<void> keepAlive() = 0;

    /// The transport has its loop, and nobody else has been told yet.
    virtual void onRegistering() {}
    virtual void onRegistered() {}

    /// It is bound or connected. It reads nothing until someone calls `beginRead`.
    virtual void onActive() {}

    virtual void onRead(Message&& /*message*/) {}
    virtual void onReadComplete() {}
    virtual void onError(const std::exception_ptr& /*cause*/) {}

    /// Any other news, such as the end of one direction.
    virtual void onEvent(Message&& /*event*/) {}

    /// The writer's reports. The first may come on any thread.
    virtual void onWritabilityChanged() {}
    virtual void onWriteFailed(const Promise<void>& promise, const std::exception_ptr& cause) {
        promise.tryFailure(cause);
    }

    /// These two come in a later task, when the callback that closed the channel has returned.
    virtual void onInactive() {}
    virtual void onUnregistered() {}
};

}  // namespace eddy::detail
