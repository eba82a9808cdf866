#include <utility>

#include <eddy/detail/selector.hpp>
#include <eddy/detail/trace.hpp>

namespace eddy::detail {

// lab: begin selector
SelectionKey Selector::registerKey(int fd, std::shared_ptr<Selectable> attachment) {
    return {*this, table_.add(fd, std::move(attachment))};
}

Wakeup Selector::select(Duration timeout) {
    using enum Wakeup::Reason;
    EDDY_TRACE_SPAN("select", {"timeoutNs", timeout == Epoll::kForever ? -1 : timeout.count()});
    const Epoll::Events events = epoll_.wait(timeout);
    collect(events.list);
    if (events.error) {
        return {events.error == std::errc::interrupted ? Interrupted : Failed, events.error};
    }
    if (!selected_.empty()) {
        return {Keys};
    }
    return {events.list.empty() && timeout > Duration::zero() ? Deadline : Nothing};
}

void Selector::collect(std::span<const epoll_event> events) {
    selected_.clear();
    for (const epoll_event& event : events) {
        const SelectionKey key{*this, KeyId::fromTag(event.data.u64)};
        // A key that is no longer valid has no interest, so its events are dropped here.
        const Ops ready = fromEpollMask(event.events) & key.interestOps();
        if (any(ready)) {
            selected_.push_back({key, ready});
        }
    }
}

std::vector<SelectionKey> Selector::keys() {
    std::vector<SelectionKey> all;
    for (const KeyId id : table_.ids()) {
        all.emplace_back(*this, id);
    }
    return all;
}

void Selector::releaseCancelled() {
    // One at a time, since an attachment's destructor may cancel another key.
    while (!cancelled_.empty()) {
        const std::shared_ptr<Selectable> last = std::move(cancelled_.back());
        cancelled_.pop_back();
    }
}
// lab: end selector

}  // namespace eddy::detail
