#include <array>
#include <climits>

#include <eddy/detail/nio_socket_writer.hpp>
#include <eddy/detail/trace.hpp>

namespace eddy::detail {

// lab: begin sending
void NioSocketWriter::flush() {
    addFlush();
    if (!transport_->hasWriteInterest()) {  // else the socket is full, and epoll will call us
        sendFlushed();
    }
}

void NioSocketWriter::sendFlushed() {
    if (isOutputShutdown() || transport_->hasWriteFailed()) {
        return;
    }
    if (std::exchange(inFlush_, true)) {
        return;  // a listener has flushed again; the loop below will get to its writes
    }
    try {
        const bool wasFull = transport_->hasWriteInterest();
        doWrite();
        if (wasFull || isBackedUp()) {
            lastMoved_ = transport_->loop()->now();
        }
    } catch (...) {
        transport_->closeAfterLastInput(std::current_exception());  // the close fails the writes
    }
    inFlush_ = false;
}

void NioSocketWriter::doWrite() {
    for (int spins = spinCount_; spins > 0 && flushedCount() > 0; --spins) {
        if (!writeOnce()) {
            transport_->setWriteInterest(true);
            return;
        }
    }
    // A socket with room is always writable, so this interest must not outlast the need for it.
    transport_->setWriteInterest(false);
    if (flushedCount() > 0) {
        continueLater();
    }
}

/// Returns false if the socket is full.
bool NioSocketWriter::writeOnce() {
    std::array<iovec, IOV_MAX> room;
    const auto [pieces, attempted] = gather(room, gatherLimit());
    const std::size_t written = attempted > 0 ? transport_->socket().write(pieces) : 0;
    EDDY_TRACE("send", {"channel", transport_->id()}, {"buffers", pieces.size()},
               {"bytes", written}, {"of", attempted});
    if (attempted > 0 && written == 0) {
        return false;
    }
    if (gatherLimit_) {
        gatherLimit_->record(attempted, written);
    }
    removeBytes(written);
    return true;
}

std::size_t NioSocketWriter::gatherLimit() {
    // Asking for the send buffer's size is a system call, which a lone message does not need.
    if (!gatherLimit_ && flushedCount() > 1) {
        gatherLimit_.emplace(static_cast<std::size_t>(transport_->socket().get(kSoSndBuf)));
    }
    return gatherLimit_ ? gatherLimit_->bytes() : 0;
}

void NioSocketWriter::continueLater() {
    if (!std::exchange(continuationQueued_, true)) {
        transport_->invokeLater([this] {
            continuationQueued_ = false;
            sendFlushed();
        });
    }
}
// lab: end sending

void NioSocketWriter::shutdownOutput(const Promise<void>& promise) {
    requireOutput();
    transport_->socket().shutdownOutput();
    transport_->setWriteInterest(false);
    finishShutdown(promise);
}

void NioSocketWriter::serve(OptionRequest& request) {
    pending().serve(request);
    request.serve(option::kWriteSpinCount, spinCount_);
}

}  // namespace eddy::detail
