#include <eddy/detail/pending_bytes.hpp>

namespace eddy::detail {

// With one mark, a total that hovers near it would fire an event for every write.

void PendingBytes::add(std::size_t size) {
    // lab: begin add
    const std::size_t total = total_ += size;
    if (total > high_) {
        setWritable(false);
    }
    // lab: end add
}

void PendingBytes::subtract(std::size_t size) {
    // lab: begin subtract
    const std::size_t total = total_ -= size;
    if (total < low_) {
        setWritable(true);
    }
    // lab: end subtract
}

void PendingBytes::setWritable(bool writable) {
    const bool changed = writable_ != writable && writable_.exchange(writable) != writable;
    if (changed && channel_->isOpen()) {
        channel_->pipeline().fireChannelWritabilityChanged();
    }
}

void PendingBytes::setMarks(const WriteBufferWaterMark& marks) {
    if (marks.low < 1 || marks.high < marks.low) {
        throw std::invalid_argument{"it needs 1 <= low <= high, not " + std::to_string(marks.low) +
                                    " and " + std::to_string(marks.high)};
    }
    low_ = marks.low;
    high_ = marks.high;
}

}  // namespace eddy::detail
