#include "read_ahead.hpp"

#include <algorithm>

namespace eddy::lab16 {

// lab: begin code
void ReadAhead::want(std::size_t count) {
    wanted_ += count;
    markDue();
}

void ReadAhead::stop() {
    if (!std::exchange(isEnding_, true)) {
        cause_ = std::make_exception_ptr(CancellationException{});
    }
    markDue();
}

bool ReadAhead::prepare() {
    while (!isEnding_ && pieces_.size() < settings_.window &&
           std::ranges::none_of(pieces_, &Piece::isLast)) {
        pieces_.emplace_back(*this, std::exchange(nextOffset_, nextOffset_ + settings_.pieceSize));
    }
    for (Piece& piece : pieces_) {
        if (isEnding_) {
            piece.cancel();
        } else if (!piece.isDone() && !piece.isInKernel()) {
            ring().read(piece, file_.number(), piece.bytes.writable(),
                        piece.offset + piece.bytes.readableBytes());
            piece.started();
        }
    }
    return hasNews();
}

void ReadAhead::Piece::onResult(const detail::Completion& completion) {
    if (completion.result > 0) {
        bytes.commit(static_cast<std::size_t>(completion.result));
    } else if (!completion.cameToNothing()) {
        isLast = true;
        if (completion.result < 0) {
            failure = std::make_exception_ptr(errorOf(completion, "read"));
        }
    }
}

bool ReadAhead::hasNews() const {
    if (isEnding_) {
        return std::ranges::none_of(pieces_, &Piece::isInKernel);
    }
    return !pieces_.empty() && pieces_.front().isDone() &&
           (wanted_ > 0 || !pieces_.front().bytes.isReadable());
}

void ReadAhead::react() {
    while (!isEnding_ && hasNews()) {
        passOnFirst();
    }
    if (isEnding_ && hasNews()) {
        file_.close();
        leave();
        settings_.onEnd(cause_);
    }
}

void ReadAhead::passOnFirst() {
    ByteBuf bytes = std::move(pieces_.front().bytes);
    isEnding_ = pieces_.front().isLast;
    cause_ = pieces_.front().failure;
    pieces_.pop_front();
    if (bytes.isReadable()) {
        --wanted_;
        settings_.onPiece(std::move(bytes));
    }
}
// lab: end code

}  // namespace eddy::lab16
