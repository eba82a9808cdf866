#include <stdexcept>
#include <utility>

#include <eddy/detail/inlet.hpp>

namespace eddy::detail {

// lab: begin inlet
Inlet::Inlet(ChannelHandlerContext& ctx) : ctx_{ctx.handle()} {
    holdUnlessAwaited();
}

void Inlet::add(Message&& message) {
    if (!end_) {
        items_.emplace_back().message = std::move(message);
        announce();
    }
}

void Inlet::addError(const std::exception_ptr& cause) {
    if (!end_) {
        items_.emplace_back().error = cause;
        announce();
    }
}

void Inlet::end(End how) {
    if (!end_) {
        end_ = how;
        announce();
    }
}

void Inlet::announce() {
    if (reader_ != nullptr) {
        reader_->wake();
    }
    holdUnlessAwaited();  // afterwards, since by now the reader is usually waiting again
}

void Inlet::holdUnlessAwaited() {
    const bool awaited = reader_ != nullptr && !hasNews();
    const bool hold = !awaited && !abandoned_;
    if (std::exchange(holding_, hold) != hold) {
        pause_ = hold ? ctx_->channel().pauseReading() : ReadPause{};
        reply_ = hold && mayOwe_ ? OwedReply{*ctx_} : OwedReply{};
    }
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
    if (!hasNews()) {  // it has given up. If it was woken, `announce` looks when its turn is over.
        holdUnlessAwaited();
    }
}

std::optional<Message> Inlet::take() {
    if (items_.empty()) {
        if (end_ == End::Cut) {
            throw ClosedChannelException{};
        }
        return std::nullopt;
    }
    std::optional<Message> message{std::in_place, std::move(items_[oldest_].message)};
    const std::exception_ptr error = std::move(items_[oldest_].error);
    dropOldest();
    if (error) {
        std::rethrow_exception(error);
    }
    return message;
}

void Inlet::dropOldest() {
    if (++oldest_ == items_.size()) {
        oldest_ = 0;
        items_.clear();
        // Room for a few is kept, so that a message costs no allocation. A burst's is given back.
        constexpr std::size_t kMostRoomKept = 16;
        if (items_.capacity() > kMostRoomKept) {
            items_.shrink_to_fit();
        }
    }
}

void Inlet::stopOwing() {
    mayOwe_ = false;
    reply_.release();
}

void Inlet::abandon() {
    abandoned_ = true;
    end_ = End::Cut;
    items_ = std::vector<Item>{};
    oldest_ = 0;
    announce();
}
// lab: end inlet

}  // namespace eddy::detail
