// Whether a transport reads: someone must have asked, and nobody may be holding a pause.

#include <cassert>

#include <eddy/detail/trace.hpp>
#include <eddy/detail/transport.hpp>

namespace eddy {
namespace detail {

bool Transport::isReading() const noexcept {
    const bool asked = readWanted_ && !isPaused() && waitingToResume_.empty();
    const bool wanted = asked || insisted_;
    return isActive() && (demand_ == Demand::AsAsked ? wanted : demand_ == Demand::Everything);
}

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

ReadPause Transport::pauseReading() {
    assert(inEventLoop());
    ++pauses_;
    EDDY_TRACE("pauseReading", {"channel", id_}, {"pauses", pauses_});
    updateReading();
    return ReadPause{std::shared_ptr<Transport>{owner_->keepAlive(), this}};
}

void Transport::resumeReading() {
    --pauses_;
    EDDY_TRACE("resumeReading", {"channel", id_}, {"pauses", pauses_});
    if (!isPaused() && !waitingToResume_.empty()) {
        invokeLater([this] { runWaiting(); });  // later, since the caller may be in a callback
    }
    updateReading();
}

void Transport::whenResumed(Task then) {
    assert(isPaused());
    waitingToResume_.push_front(std::move(then));
}

void Transport::runWaiting() {
    if (!isPaused()) {
        for (Task& then : std::exchange(waitingToResume_, {})) {
            then();
        }
        updateReading();
    }
}

void Transport::insistOnReading(bool on) {
    insisted_ = on;
    updateReading();
}

void Transport::readToTheEnd() {
    if (demand_ == Demand::AsAsked) {
        demand_ = Demand::Everything;
        updateReading();
    }
}

void Transport::pauseForGood() {
    demand_ = Demand::Nothing;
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
