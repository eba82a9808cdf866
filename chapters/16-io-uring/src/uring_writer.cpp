#include <array>
#include <climits>

#include <eddy/detail/trace.hpp>
#include <eddy/detail/uring_writer.hpp>

namespace eddy::detail {

// lab: begin sending
void UringWriter::flush() {
    addFlush();
    transport_->markDue();
    catchUpIfWorthACall();
}

bool UringWriter::maySend() const noexcept {
    return flushedCount() > 0 && !isInKernel() && !failure_ && !isShuttingDown_ &&
           transport_->isOpen();
}

void UringWriter::prepare() {
    if (maySend()) {
        std::array<iovec, IOV_MAX> room;
        const auto [pieces, bytes] = gather(room, kMostBytes);
        transport_->ring().send(*this, transport_->fd(), pieces);
        started();
        noteOffer(bytes);
    } else if (!transport_->isOpen() || !afterLoan_.empty()) {
        cancel();
    }
}

void UringWriter::onResult(const Completion& completion) {
    if (completion.result >= 0) {
        went_ = static_cast<std::size_t>(completion.result);
        noteTaken(*went_);
    } else if (!completion.cameToNothing() && !isShuttingDown_) {
        failure_ = std::make_exception_ptr(errorOf(completion, "send"));
    }
}

void UringWriter::removeWhatWent() {
    if (const auto bytes = std::exchange(went_, std::nullopt)) {
        removeSent(*bytes);
    }
}

void UringWriter::report() {
    removeWhatWent();
    if (!afterLoan_.empty() && !isInKernel()) {
        for (Task& then : std::exchange(afterLoan_, {})) {
            then();
        }
    }
}

void UringWriter::catchUp() {
    removeWhatWent();
    for (int spins = spinCount_; spins > 0 && maySend(); --spins) {
        std::array<iovec, IOV_MAX> room;
        const auto [pieces, bytes] = gather(room, kMostBytes);
        std::size_t written = 0;
        try {
            written = bytes > 0 ? transport_->socket().write(pieces) : 0;
        } catch (const std::system_error&) {
            failure_ = std::current_exception();
        }
        if (written == 0) {
            return;
        }
        removeSent(written);
    }
}

/// Runs `then` once no buffer is on loan, and what has gone has been counted.
void UringWriter::afterLoan(Task then) {
    if (isInKernel()) {
        afterLoan_.push_back(std::move(then));
        transport_->markDue();
    } else {
        report();
        then();
    }
}

void UringWriter::failAll(const std::exception_ptr& cause) {
    afterLoan([this, cause] { ChannelOutboundBuffer::failAll(cause); });
}

void UringWriter::shutdownOutput(const Promise<void>& promise) {
    catchUp();
    if (isShuttingDown_ || !transport_->isOpen()) {
        throw outputIsShutDown();
    }
    transport_->socket().shutdownOutput();
    isShuttingDown_ = true;
    afterLoan([this, promise] { finishShutdown(promise); });
}
// lab: end sending

// A pass may flush more than one send can take, and a reader that keeps up must not fall behind.
void UringWriter::catchUpIfWorthACall() {
    if (pending().total() >= kWorthACall && !isFull_ && !isRemoving_) {
        catchUp();
        isFull_ = flushedCount() > 0;
    }
}

// Time-outs ask whether the peer is keeping us waiting. That is so if a send comes back short, or
// does not come back from the very call that submits it.
void UringWriter::noteOffer(std::size_t bytes) noexcept {
    offered_ = bytes;
    offeredInPass_ = isFull_ ? 0 : transport_->pass();
    isFull_ = true;
}

void UringWriter::noteTaken(std::size_t bytes) noexcept {
    EDDY_TRACE("sent", {"channel", transport_->id()}, {"bytes", bytes}, {"of", offered_});
    isFull_ = bytes < offered_;
    if (isFull_ || offeredInPass_ != transport_->pass()) {
        lastMoved_ = transport_->loop()->now();
    }
}

void UringWriter::removeSent(std::size_t bytes) {
    const bool wasRemoving = std::exchange(isRemoving_, true);
    removeBytes(bytes);
    isRemoving_ = wasRemoving;
}

}  // namespace eddy::detail
