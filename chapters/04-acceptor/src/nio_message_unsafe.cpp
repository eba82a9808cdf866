#include <algorithm>
#include <array>
#include <cerrno>

#include <eddy/detail/nio_message_unsafe.hpp>
#include <eddy/detail/trace.hpp>
#include <eddy/errors.hpp>

namespace eddy::detail {

/// Linux reports a waiting connection's own trouble as the result of accept(2). That connection
/// is gone, and the listener is fine.
bool concernsOneConnection(const std::system_error& error) {
    constexpr std::array kErrors{ECONNABORTED, EPROTO, EPERM,        ENETDOWN,   ENOPROTOOPT,
                                 EHOSTDOWN,    ENONET, EHOSTUNREACH, EOPNOTSUPP, ENETUNREACH};
    return std::ranges::find(kErrors, error.code().value()) != kErrors.end();
}

NioMessageUnsafe::NioMessageUnsafe(TransportOwner& owner, ChildFactory makeChild, Duration pause)
    : NioTransport{owner}, makeChild_{std::move(makeChild)}, pause_{pause} {
    socket().choose(kSoReuseAddr, 1);  // so that a restart need not wait for old connections to go
}

void NioMessageUnsafe::serve(OptionRequest& request) {
    request.serve(option::kBacklog, backlog_);
    NioTransport::serve(request);
}

void NioMessageUnsafe::doBind(const SocketAddress& address) {
    Socket listening = socket().fresh(address.family());
    SocketFile file = SocketFile::bind(listening, address);
    listening.listen(backlog_);
    establish(listening.localAddress(), {});
    onEveryAddress_ = address.host() == "::" || address.host().ends_with("0.0.0.0");
    useSocket(std::move(listening));
    file_ = std::move(file);
    updateInterest();
}

void NioMessageUnsafe::doClose(Task done) {
    file_.remove();
    NioTransport::doClose(std::move(done));
}

// lab: begin accepting
void NioMessageUnsafe::onReadable() {
    beginReadPass();
    std::vector<Message> children;
    const std::exception_ptr error = acceptBatch(children);
    EDDY_TRACE("accept", {"channel", id()}, {"connections", children.size()});
    for (Message& child : children) {
        deliver(std::move(child));
    }
    owner().onReadComplete();
    if (error) {
        handleError(error);  // last, so that it cannot cost us the connections that came before it
    }
    endReadPass();
}

std::exception_ptr NioMessageUnsafe::acceptBatch(std::vector<Message>& children) {
    const std::size_t limit = continueReading() ? kMaxAcceptsPerPass : 1;
    for (std::size_t attempt = 0; attempt < limit; ++attempt) {
        try {
            std::optional<AcceptedSocket> accepted = acceptOne();
            if (!accepted) {
                break;
            }
            children.push_back(makeChild_(std::move(*accepted)));
        } catch (const std::system_error& error) {
            if (!concernsOneConnection(error)) {
                return std::current_exception();
            }
        } catch (...) {
            return std::current_exception();
        }
    }
    return nullptr;
}

std::optional<AcceptedSocket> NioMessageUnsafe::acceptOne() {
    std::optional<AcceptedSocket> accepted = socket().accept();
    if (accepted) {
        // Only a listener on every address has to ask which one the peer called.
        accepted->local = onEveryAddress_ ? accepted->socket.localAddress() : localAddress();
    }
    return accepted;
}

void NioMessageUnsafe::handleError(const std::exception_ptr& error) {
    const bool mayPass = holds<std::system_error>(error);
    if (mayPass && pause_ > Duration::zero()) {
        // The connection that we could not accept is still waiting, so the socket is still ready.
        loop()->schedule([pause = pauseReading()]() mutable { pause.release(); }, pause_);
    }
    owner().onError(error);
    if (!mayPass) {
        close({}, error);
    }
}
// lab: end accepting

}  // namespace eddy::detail
