#include <eddy/detail/selection_key.hpp>
#include <eddy/detail/selector.hpp>
#include <eddy/detail/trace.hpp>
#include <eddy/log.hpp>

namespace eddy::detail {

// lab: begin key
KeyTable::Entry* SelectionKey::entry() const noexcept {
    return selector_ != nullptr ? selector_->table_.find(id_) : nullptr;
}

Ops SelectionKey::interestOps() const noexcept {
    const KeyTable::Entry* key = entry();
    return key != nullptr ? key->interest : Ops::None;
}

void SelectionKey::setInterestOps(Ops interest) {
    KeyTable::Entry* key = entry();
    if (key == nullptr || key->interest == interest) {
        return;
    }
    Epoll& epoll = selector_->epoll_;
    if (!any(interest)) {
        // epoll reports ERR and HUP even for an empty mask, so an idle key must leave the set.
        epoll.remove(key->fd);
    } else if (!any(key->interest)) {
        epoll.add(key->fd, toEpollMask(interest), id_.toTag());
    } else {
        epoll.modify(key->fd, toEpollMask(interest), id_.toTag());
    }
    key->interest = interest;
    EDDY_TRACE("interest", {"fd", key->fd}, {"ops", toString(interest)});
}

void SelectionKey::cancel() {
    if (!isValid()) {
        return;
    }
    try {
        setInterestOps(Ops::None);
    } catch (const std::system_error&) {
        logCurrentException("cancelling the key of descriptor " + std::to_string(fd()));
    }
    // The caller is usually the attachment itself, so it must not be destroyed yet.
    selector_->cancelled_.push_back(selector_->table_.remove(id_));
}
// lab: end key

}  // namespace eddy::detail
