#include <algorithm>

#include <eddy/detail/channel_outbound_buffer.hpp>
#include <eddy/detail/messages.hpp>

namespace eddy::detail {

// lab: begin queue
void ChannelOutboundBuffer::write(Message&& message, const Promise<void>& promise) {
    requireOutput();
    ByteBuf& bytes = bytesToWrite(message);
    const std::size_t counted = bytes.readableBytes() + kEntryOverhead;
    entries_.emplace_back(std::move(bytes), promise, counted);
    pending_.add(counted);
}

void ChannelOutboundBuffer::whenSent(Task then) {
    if (flushedCount() == 0 && !(isFlushing() && pending_.transport().isOpen())) {
        then();
        return;
    }
    // Entries complete in order, so one with no bytes completes when all before it have.
    const auto place = entries_.begin() + static_cast<std::ptrdiff_t>(firstUnflushed_++);
    entries_.emplace(place, ByteBuf{}, promiseTo(std::move(then)), 0);
}

ChannelOutboundBuffer::Gathered ChannelOutboundBuffer::gather(std::span<iovec> room,
                                                              std::size_t maxBytes) const noexcept {
    std::size_t count = 0;
    std::size_t total = 0;
    for (std::size_t i = first_; i < firstUnflushed_ && count < room.size(); ++i) {
        const std::string_view bytes = entries_[i].bytes.view();
        if (total > 0 && total + bytes.size() > maxBytes) {
            break;
        }
        if (!bytes.empty()) {
            // iovec serves reads too, so its pointer is not const. A write only reads through it.
            room[count++] = {const_cast<char*>(bytes.data()), bytes.size()};
            total += bytes.size();
        }
    }
    return {room.first(count), total};
}

void ChannelOutboundBuffer::removeBytes(std::size_t written) {
    // All the bookkeeping comes before any listener, so that one which closes the channel cannot
    // fail a write that has in fact been sent.
    for (std::size_t i = first_; written > 0; ++i) {
        const std::size_t part = std::min(written, entries_[i].bytes.readableBytes());
        entries_[i].bytes.skipBytes(part);
        written -= part;
    }
    while (flushedCount() > 0 && !entries_[first_].bytes.isReadable()) {
        const Entry sent = takeFirst();
        sent.promise.trySuccess();
        pending_.subtract(sent.counted);
    }
}

bool ChannelOutboundBuffer::hasUnsent() const noexcept {
    const auto meant = std::span{entries_}.first(sealed_ ? firstUnflushed_ : entries_.size());
    return std::ranges::any_of(meant.subspan(first_),
                               [](const Entry& e) { return e.bytes.isReadable(); });
}

void ChannelOutboundBuffer::failAll(const std::exception_ptr& cause) {
    removeBytes(0);
    const std::vector<Entry> failed = std::exchange(entries_, {});
    firstUnflushed_ = 0;
    for (const Entry& entry : std::span{failed}.subspan(std::exchange(first_, 0))) {
        pending_.transport().owner().onWriteFailed(entry.promise, orClosed(cause));
        pending_.subtract(entry.counted);
    }
}

ChannelOutboundBuffer::Entry ChannelOutboundBuffer::takeFirst() {
    Entry entry = std::move(entries_[first_]);
    if (entries_.size() == 1) {  // the usual case
        entries_.pop_back();
        firstUnflushed_ = 0;
    } else if (2 * ++first_ >= entries_.size()) {
        closeGap();  // only once it is half the vector, which keeps the cost of an entry constant
    }
    return entry;
}

void ChannelOutboundBuffer::closeGap() {
    constexpr std::size_t kWorthKeeping = 32;
    entries_.erase(entries_.begin(), entries_.begin() + static_cast<std::ptrdiff_t>(first_));
    firstUnflushed_ -= std::exchange(first_, 0);
    if (entries_.size() <= 1 && entries_.capacity() > kWorthKeeping) {
        entries_.shrink_to_fit();  // an idle connection should not remember its busiest moment
    }
}
// lab: end queue

void ChannelOutboundBuffer::requireOutput() const {
    if (outputShutdown_) {
        throw outputIsShutDown();
    }
}

void ChannelOutboundBuffer::finishShutdown(const Promise<void>& promise) {
    if (hasUnsent()) {
        pending_.transport().markCut();
    }
    outputShutdown_ = true;
    promise.trySuccess();
    failAll(std::make_exception_ptr(outputIsShutDown()));
    pending_.transport().owner().onEvent(ChannelOutputShutdownEvent{});
}

}  // namespace eddy::detail
