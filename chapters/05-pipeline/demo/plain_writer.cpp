#include "plain_writer.hpp"

#include <eddy/detail/messages.hpp>

namespace eddy::ch05 {

void PlainWriter::write(Message&& message, const Promise<void>& promise) {
    unflushed_.push_back({std::move(detail::bytesToWrite(message)), promise});
}

void PlainWriter::flush() {
    flushed_.splice(flushed_.end(), unflushed_);
    if (!transport_->hasWriteInterest()) {
        sendFlushed();
    }
}

void PlainWriter::sendFlushed() {
    try {
        while (!flushed_.empty() && sendFirst()) {
        }
    } catch (const std::system_error&) {
        transport_->close({}, std::current_exception());
        return;
    }
    const bool socketIsFull = !flushed_.empty();
    transport_->setWriteInterest(socketIsFull);
    pause_ = socketIsFull ? transport_->pauseReading() : ReadPause{};
}

bool PlainWriter::sendFirst() {
    ByteBuf& bytes = flushed_.front().bytes;
    bytes.skipBytes(transport_->socket().write(bytes.view()));
    if (bytes.isReadable()) {
        return false;
    }
    // Off the list first: the promise's listener may write, flush or close.
    const Promise<void> promise = std::move(flushed_.front().promise);
    flushed_.pop_front();
    promise.trySuccess();
    return true;
}

void PlainWriter::failAll(const std::exception_ptr& cause) {
    flushed_.splice(flushed_.end(), unflushed_);
    for (const Entry& entry : std::exchange(flushed_, {})) {
        transport_->owner().onWriteFailed(entry.promise, orClosed(cause));
    }
}

}  // namespace eddy::ch05
