#include <eddy/detail/nio_transport.hpp>
#include <eddy/detail/trace.hpp>
#include <eddy/nio_event_loop.hpp>

namespace eddy::detail {

NioTransport::NioTransport(TransportOwner& owner, AcceptedSocket accepted)
    : Transport{owner}, socket_{std::move(accepted.socket)}, readOp_{Ops::Read} {
    if (socket_.isOpen()) {
        establish(accepted.local, accepted.remote);
        EDDY_TRACE("accepted", {"channel", id()}, {"fd", socket_.fd()},
                   {"from", accepted.remote.toString()});
    }
}

void NioTransport::doRegister() {
    auto* nioLoop = dynamic_cast<NioEventLoop*>(loop());
    if (nioLoop == nullptr) {
        throw UnsupportedOperationException{"a socket channel needs a NioEventLoop"};
    }
    // With no interest yet: nobody is ready for an event. From here the loop keeps us alive.
    key_ = nioLoop->selector().registerKey(socket_.fd(), {owner().keepAlive(), this});
}

SelectionKey NioTransport::useSocket(Socket socket) {
    key_.cancel();
    socket_.use(std::move(socket));
    EDDY_TRACE("useSocket", {"channel", id()}, {"fd", socket_.fd()});
    doRegister();
    return key_;
}

void NioTransport::doClose(Task done) {
    std::exchange(key_, {}).cancel();
    socket_.close();
    done();  // the kernel has our buffers only during a call
}

void NioTransport::setWriteInterest(bool interested) {
    if (std::exchange(writeWanted_, interested) != interested) {
        updateInterest();
    }
}

void NioTransport::updateInterest() {
    if (inReadPass_ || !isActive()) {
        changedInPass_ = inReadPass_;
        return;
    }
    try {
        key_.setInterestOps((isReading() ? readOp_ : Ops::None) |
                            (writeWanted_ ? Ops::Write : Ops::None));
    } catch (const std::system_error&) {
        const std::exception_ptr cause = std::current_exception();
        close({}, cause);  // a socket that the loop cannot watch would hang
        owner().onError(cause);
    }
}

void NioTransport::endReadPass() {
    inReadPass_ = false;
    if (std::exchange(changedInPass_, false)) {
        updateInterest();
    }
}

}  // namespace eddy::detail
