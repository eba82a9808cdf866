#include <eddy/detail/pending_bytes.hpp>

namespace eddy::detail {

// Only the loop writes `buffered_`, so a plain store will do. `+=` would lock the cache line.

void PendingBytes::add(std::size_t size) {
    buffered_.store(buffered_ + size, std::memory_order_relaxed);
    afterRise();
}

void PendingBytes::subtract(std::size_t size) {
    buffered_.store(buffered_ - size, std::memory_order_relaxed);
    afterFall();
}

void PendingBytes::addInTransit(std::size_t size) {
    inTransit_ += size;
    afterRise();
}

void PendingBytes::subtractInTransit(std::size_t size) {
    inTransit_ -= size;
    if (transport_->inEventLoop()) {
        afterFall();
    } else {  // from here, `buffered_` could look larger than it is
        transport_->invokeLater([this] { afterFall(); });
    }
}

// With one mark, a total that hovers near it would fire an event for every write.

void PendingBytes::afterRise() {
    if (isWritable() && total() > high_) {
        setWritable(false);
    }
}

void PendingBytes::afterFall() {
    if (!isWritable() && total() < low_) {
        setWritable(true);
    }
}

void PendingBytes::setWritable(bool writable) {
    if (writable_.exchange(writable) != writable && transport_->isOpen()) {
        transport_->owner().onWritabilityChanged();
    }
}

void PendingBytes::serve(OptionRequest& request) {
    WriteBufferWaterMark marks{low_, high_};
    request.serve(option::kWriteBufferWaterMark, marks);
    low_ = marks.low;
    high_ = marks.high;
}

}  // namespace eddy::detail
