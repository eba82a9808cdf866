// Whether a transport reads: someone must have asked, and nobody may be holding a pause.

#include <cassert>

#include <eddy/detail/trace.hpp>
#include <eddy/detail/transport.hpp>

namespace eddy {
namespace detail {

void Transport::beginRead() {
    assert(inEventLoop());
    if (!std::exchange(readWanted_, true)) {
        EDDY_TRACE("doBeginRead", {"channel", id_});
        updateReading();
    }
}

void Transport::dropRequestUnlessAutoRead() {
    if (!isAutoRead()) {
        readWanted_ = false;
        updateReading();
    }
}

bool Transport::setAutoRead(bool on) {
    const bool changed = autoRead_.exchange(on) != on;
    if (changed && inEventLoop()) {
        dropRequestUnlessAutoRead();
    } else if (changed && !on) {
        invokeLater([this] { dropRequestUnlessAutoRead(); });
    }
    return changed;
}

void Transport::deliver(Message&& message) {
    dropRequestUnlessAutoRead();  // it has been met. This comes first: the owner may ask again.
    owner_->onRead(std::move(message));
}

void Transport::pauseForGood() {
    assert(inEventLoop());
    ++pauses_;
    EDDY_TRACE("pauseReading", {"channel", id_}, {"pauses", pauses_});
    updateReading();
}

ReadPause Transport::pauseReading() {
    pauseForGood();  // unless the result undoes it
    return ReadPause{std::shared_ptr<Transport>{owner_->keepAlive(), this}};
}

void Transport::resumeReading() {
    --pauses_;
    EDDY_TRACE("resumeReading", {"channel", id_}, {"pauses", pauses_});
    updateReading();
}

}  // namespace detail

ReadPause& ReadPause::operator=(ReadPause&& other) noexcept {
    if (this != &other) {
        release();
        transport_ = std::move(other.transport_);
    }
    return *this;
}

void ReadPause::release() noexcept {
    const std::shared_ptr<detail::Transport> transport = std::exchange(transport_, {}).lock();
    if (!transport) {
        return;
    }
    if (transport->inEventLoop()) {
        transport->resumeReading();
    } else {
        transport->invokeLater([raw = transport.get()] { raw->resumeReading(); });
    }
}

}  // namespace eddy
