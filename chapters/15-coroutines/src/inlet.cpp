#include <stdexcept>
#include <utility>

#include <eddy/detail/inlet.hpp>

namespace eddy::detail {

// lab: begin inlet
Inlet::Inlet(ChannelHandlerContext& ctx) : ctx_{ctx.handle()} {
    holdUnlessAwaited();
}

void Inlet::add(Message&& message) {
    if (end_) {
        return;
    }
    offered_ = &message;
    wakeReader();
    if (std::exchange(offered_, nullptr) != nullptr) {
        kept_.push_back({.message = std::move(message)});
    }
    holdUnlessAwaited();  // afterwards, since by now the reader is usually waiting again
}

void Inlet::addError(const std::exception_ptr& cause) {
    if (!end_) {
        kept_.push_back({.error = cause});
        wakeReader();
        holdUnlessAwaited();
    }
}

void Inlet::end(End how) {
    if (!end_) {
        end_ = how;
        wakeReader();
        holdUnlessAwaited();
    }
}

void Inlet::wakeReader() {
    if (reader_ != nullptr) {
        reader_->wake();
    }
}

void Inlet::holdUnlessAwaited() {
    const bool awaited = reader_ != nullptr && !hasNews();
    if (const bool hold = !awaited && !abandoned_; hold != holding_) {
        setHolding(hold);
    }
}

void Inlet::setHolding(bool hold) {
    holding_ = hold;
    pause_ = hold ? ctx_->channel().pauseReading() : ReadPause{};
    reply_ = hold && mayOwe_ ? OwedReply{*ctx_} : OwedReply{};
}

bool Inlet::isReady() const {
    if (reader_ != nullptr) {
        throw std::logic_error{"another coroutine is already waiting to read this conversation"};
    }
    return hasNews();
}

void Inlet::wait(Fiber& reader) {
    reader_ = &reader;
    holdUnlessAwaited();
    if (!ctx_->channel().isAutoRead()) {
        ctx_->read();
    }
}

void Inlet::stopWaiting() {
    reader_ = nullptr;
    if (!hasNews()) {  // it has given up. If it was woken, whoever woke it looks afterwards.
        holdUnlessAwaited();
    }
}

std::optional<Message> Inlet::take() {
    if (!kept_.empty()) {
        return std::optional<Message>{std::in_place, takeKept()};
    }
    if (offered_ != nullptr) {
        return std::optional<Message>{std::in_place, std::move(*std::exchange(offered_, nullptr))};
    }
    if (end_ == End::Cut) {
        throw ClosedChannelException{};
    }
    return std::nullopt;
}

Message Inlet::takeKept() {
    Item oldest = std::move(kept_.front());
    kept_.pop_front();
    if (oldest.error) {
        std::rethrow_exception(oldest.error);
    }
    return std::move(oldest.message);
}

void Inlet::stopOwing() {
    mayOwe_ = false;
    reply_.release();
}

void Inlet::abandon() {
    abandoned_ = true;
    end_ = End::Cut;
    kept_.clear();
    wakeReader();
    holdUnlessAwaited();
}
// lab: end inlet

}  // namespace eddy::detail
