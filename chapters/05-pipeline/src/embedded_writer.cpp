#include <algorithm>

#include <eddy/detail/embedded_parts.hpp>
#include <eddy/detail/messages.hpp>

namespace eddy::detail {

void EmbeddedWriter::write(Message&& message, const Promise<void>& promise) {
    requireOutput();
    const std::size_t counted = sizeOf(message) + kEntryOverhead;
    Entry& entry = queued_.emplace_back(Entry{.promise = promise, .counted = counted});
    entry.message.emplace(std::move(message));
    pending_ += counted;
    compareWithMarks();
}

void EmbeddedWriter::flush() {
    if (!sealed_) {
        flushed_ = queued_.size();
    }
    sendFlushed();
}

void EmbeddedWriter::whenSent(Task then) {
    const auto place = queued_.begin() + static_cast<std::ptrdiff_t>(flushed_++);
    queued_.insert(place, Entry{.promise = promiseTo(std::move(then))});
    sendFlushed();
}

void EmbeddedWriter::sendFlushed() {
    while (flushed_ > 0 && ((peerReading_ && !blocked_) || !queued_.front().message)) {
        Entry entry = std::move(queued_.front());
        queued_.pop_front();
        --flushed_;
        if (entry.message) {
            sent_.push_back(std::move(*entry.message));
        }
        entry.promise.trySuccess();
        pending_ -= entry.counted;
        compareWithMarks();
    }
}

void EmbeddedWriter::failAll(const std::exception_ptr& cause) {
    flushed_ = 0;
    for (const Entry& entry : std::exchange(queued_, {})) {
        transport_->owner().onWriteFailed(entry.promise, orClosed(cause));
        pending_ -= entry.counted;
    }
    compareWithMarks();
}

bool EmbeddedWriter::hasUnsent() const noexcept {
    const auto end =
        queued_.begin() + static_cast<std::ptrdiff_t>(sealed_ ? flushed_ : queued_.size());
    return std::any_of(queued_.begin(), end, [](const Entry& e) { return e.message.has_value(); });
}

void EmbeddedWriter::requireOutput() const {
    if (outputShutdown_) {
        throw outputIsShutDown();
    }
}

void EmbeddedWriter::shutdownOutput(const Promise<void>& promise) {
    requireOutput();
    if (hasUnsent()) {
        transport_->markCut();
    }
    outputShutdown_ = true;
    promise.trySuccess();
    failAll(std::make_exception_ptr(outputIsShutDown()));
    transport_->owner().onEvent(ChannelOutputShutdownEvent{});
    if (transport_->isReadingToTheEnd()) {
        transport_->receiveEndOfStream();  // the peer plays its part in a graceful close
    }
}

void EmbeddedWriter::setPeerReading(bool reading) {
    peerReading_ = reading;
    sendFlushed();
}

void EmbeddedWriter::setBlocked(bool blocked) {
    const bool wasWritable = isWritable();
    blocked_ = blocked;
    const bool changed = isWritable() != wasWritable;
    sendFlushed();
    if (changed) {
        transport_->owner().onWritabilityChanged();
    }
}

void EmbeddedWriter::onWriteInTransit(std::size_t size) {
    pending_ += size + kTaskOverhead;
    compareWithMarks();
}

void EmbeddedWriter::onWriteArrived(std::size_t size) {
    pending_ -= size + kTaskOverhead;
    compareWithMarks();
}

void EmbeddedWriter::compareWithMarks() {
    if (!transport_->inEventLoop()) {
        transport_->invokeLater([this] { compareWithMarks(); });
        return;
    }
    const bool wasWritable = isWritable();
    overMark_ = overMark_ ? pending_ >= marks_.low : pending_ > marks_.high;
    if (isWritable() != wasWritable && transport_->isOpen()) {
        transport_->owner().onWritabilityChanged();
    }
}

}  // namespace eddy::detail
