#include <eddy/detail/trace.hpp>
#include <eddy/detail/uring_stream.hpp>

namespace eddy::detail {

UringStream::UringStream(TransportOwner& owner, AcceptedSocket accepted)
    : UringTransport{owner, std::move(accepted.socket)} {
    if (socket().isOpen()) {
        establish(accepted.local, accepted.remote);
        EDDY_TRACE("accepted", {"channel", id()}, {"fd", fd()},
                   {"from", accepted.remote.toString()});
    }
}

void UringStream::serve(OptionRequest& request) {
    reader_.serve(request);
    writer_.serve(request);
    UringTransport::serve(request);
}

std::size_t UringStream::unreadBytes() const noexcept {
    return reader_.heldBytes() + socket().unreadBytes();
}

bool UringStream::prepare() {
    writer_.prepare();
    return reader_.prepare() || mustCloseForSend();
}

void UringStream::report() {
    writer_.report();  // before reading: a write frees memory, and a read takes more
    if (mustCloseForSend()) {
        close({}, writer_.failure());
    } else {
        reader_.report();
    }
}

// A peer often says why before it resets, so that is delivered first. But the send has taken the
// socket's error, and the receive will find a clean end, which nobody must be told of.
bool UringStream::mustCloseForSend() const noexcept {
    return writer_.failure() && isOpen() && (!isReading() || unreadBytes() == 0);
}

bool UringStream::hasOperationInKernel() const noexcept {
    return reader_.isInKernel() || writer_.isInKernel();
}

}  // namespace eddy::detail
