#pragma once

#include <exception>
#include <memory>

#include <eddy/message.hpp>

namespace eddy::detail {

/// What a transport reports to. Calls come on the transport's loop, in the order listed here.
class TransportListener {
public:
    virtual ~TransportListener() = default;

    /// A share of whatever owns both this listener and its transport. Any thread.
    virtual std::shared_ptr<void> keepAlive() = 0;

    /// Whether reading goes on by itself. If not, each `beginRead` brings one message.
    virtual bool isAutoRead() const noexcept { return true; }

    /// The transport has its loop, and nobody else has been told yet.
    virtual void onRegistering() {}
    virtual void onRegistered() {}

    /// It is bound or connected. It reads nothing until someone calls `beginRead`.
    virtual void onActive() {}

    virtual void onRead(Message&& /*message*/) {}
    virtual void onReadComplete() {}
    virtual void onError(const std::exception_ptr& /*cause*/) {}

    /// The socket has just been closed, so whatever waits to be written must fail.
    /// `cause` is null after an orderly close.
    virtual void onClosed(const std::exception_ptr& /*cause*/) {}

    /// These two come in a later task, when the callback that closed the channel has returned.
    virtual void onInactive() {}
    virtual void onUnregistered() {}
};

}  // namespace eddy::detail
