#include <eddy/detail/trace.hpp>
#include <eddy/detail/uring_reader.hpp>

namespace eddy::detail {

// lab: begin receiving
bool UringReader::prepare() {
    const bool isWanted = transport_->isReading();
    if (!isWanted || hasNews()) {
        cancel();
    } else if (!isInKernel()) {
        transport_->ring().receiveAll(*this, transport_->fd());
        started();
    }
    return isWanted && hasNews();
}

void UringReader::onResult(const Completion& completion) {
    EDDY_TRACE("received", {"channel", transport_->id()}, {"result", completion.result});
    if (completion.buffer) {
        if (completion.result > 0) {
            held_.push_back(ByteBuf::copyOf(completion.buffer->bytes, transport_->allocator()));
        }
        transport_->ring().giveBack(*completion.buffer);
    }
    if (completion.result <= 0 && !completion.cameToNothing()) {
        ended_ = true;
        if (completion.result < 0) {
            failure_ = std::make_exception_ptr(errorOf(completion, "recv"));
        }
    }
}

void UringReader::report() {
    if (!transport_->isReading()) {
        return;
    }
    if (isHolding()) {
        deliverSome();
    } else if (ended_) {
        reportEnd();
    }
}

void UringReader::deliverSome() {
    int room = limits_.maxMessagesPerRead();
    do {
        transport_->deliver(takeMessage());
    } while (isHolding() && --room > 0 && transport_->continueReading());
    transport_->owner().onReadComplete();
}

ByteBuf UringReader::takeMessage() {
    if (held_[next_].readableBytes() > limits_.maximum()) {
        return held_[next_].readBytes(limits_.maximum());
    }
    ByteBuf message = std::move(held_[next_++]);
    if (!isHolding()) {
        drop();
    }
    return message;
}

void UringReader::reportEnd() {
    transport_->owner().onReadComplete();
    if (failure_) {
        transport_->markCut();
        transport_->owner().onError(failure_);
        transport_->close();
    } else {
        halfClosure_.closeOnRead(*transport_);
    }
}

std::size_t UringReader::heldBytes() const noexcept {
    std::size_t total = 0;
    for (const ByteBuf& bytes : std::span{held_}.subspan(next_)) {
        total += bytes.readableBytes();
    }
    return total;
}

void UringReader::drop() noexcept {
    constexpr std::size_t kWorthKeeping = 8;
    held_.clear();
    next_ = 0;
    if (held_.capacity() > kWorthKeeping) {
        held_.shrink_to_fit();
    }
}
// lab: end receiving

}  // namespace eddy::detail
