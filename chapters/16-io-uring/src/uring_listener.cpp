#include <eddy/detail/nio_message_unsafe.hpp>
#include <eddy/detail/trace.hpp>
#include <eddy/detail/uring_listener.hpp>

namespace eddy::detail {
namespace {

/// A multishot accept has nowhere to put each peer's address, so we ask for it. There is no answer
/// if the peer has reset the connection already.
std::optional<AcceptedSocket> withAddresses(Socket socket) {
    try {
        const SocketAddress remote = socket.remoteAddress();
        const SocketAddress local = socket.localAddress();
        return AcceptedSocket{std::move(socket), remote, local};
    } catch (const std::system_error&) {
        return std::nullopt;
    }
}

}  // namespace

UringListener::UringListener(TransportOwner& owner, ChildFactory makeChild)
    : UringTransport{owner, {}},
      Operation{static_cast<Participant&>(*this)},
      makeChild_{std::move(makeChild)} {
    socket().choose(kSoReuseAddr, 1);
}

void UringListener::serve(OptionRequest& request) {
    request.serve(option::kBacklog, backlog_);
    UringTransport::serve(request);
}

void UringListener::doBind(const SocketAddress& address) {
    Socket listening = socket().fresh(address.family());
    SocketFile file = SocketFile::bind(listening, address);
    listening.listen(backlog_);
    establish(listening.localAddress(), {});
    socket().use(std::move(listening));
    file_ = std::move(file);
    markDue();
}

void UringListener::doClose(Task done) {
    file_.remove();
    UringTransport::doClose(std::move(done));
}

bool UringListener::prepare() {
    if (!isReading() || hasNews()) {
        cancel();
    } else if (!isInKernel()) {
        ring().acceptAll(*this, fd());
        started();
    }
    return isReading() && hasNews();
}

void UringListener::onResult(const Completion& completion) {
    if (completion.result >= 0) {
        accepted_.emplace_back(FileDescriptor{completion.result});
    } else if (const std::system_error error = errorOf(completion, "accept");
               !completion.cameToNothing() && !concernsOneConnection(error)) {
        failure_ = std::make_exception_ptr(error);
    }
}

void UringListener::report() {
    if (!isReading() || !hasNews()) {
        return;
    }
    EDDY_TRACE("accept", {"channel", id()}, {"connections", accepted_.size()});
    std::size_t room = NioMessageUnsafe::kMaxAcceptsPerPass;
    for (bool wanted = true; wanted && !accepted_.empty(); wanted = continueReading() && room > 0) {
        Socket oldest = std::move(accepted_.front());
        accepted_.pop_front();
        --room;
        deliverChild(std::move(oldest));
    }
    owner().onReadComplete();
    if (failure_ && accepted_.empty()) {
        reportFailure();
    }
}

void UringListener::deliverChild(Socket socket) {
    if (std::optional<AcceptedSocket> child = withAddresses(std::move(socket))) {
        deliver(makeChild_(std::move(*child)));
    }
}

// The connection that could not be accepted is still waiting, so to ask again would fail at once.
void UringListener::reportFailure() {
    const Duration length = NioMessageUnsafe::kPauseAfterFailure;
    loop()->schedule([pause = pauseReading()]() mutable { pause.release(); }, length);
    owner().onError(std::exchange(failure_, nullptr));
}

void UringListener::dropInput() noexcept {
    accepted_.clear();
    failure_ = nullptr;
}

}  // namespace eddy::detail
