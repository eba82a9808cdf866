#include <utility>
#include <vector>

#include <eddy/detail/dispatch.hpp>
#include <eddy/detail/rebuild.hpp>
#include <eddy/log.hpp>

namespace eddy::detail {
// lab: begin rebuild
namespace {

/// The tag stays the same, so every SelectionKey that is held anywhere stays valid.
void addTo(Epoll& epoll, const SelectionKey& key) {
    if (any(key.interestOps())) {
        epoll.add(key.fd(), toEpollMask(key.interestOps()), key.id().toTag());
    }
}

}  // namespace

std::size_t rebuild(Selector& selector, const SelectionKey& vital) {
    Epoll fresh;
    addTo(fresh, vital);

    std::vector<SelectionKey> stranded;
    for (const SelectionKey& key : selector.keys()) {
        try {
            if (key != vital) {
                addTo(fresh, key);
            }
        } catch (const std::system_error&) {
            logCurrentException("moving the key of descriptor " + std::to_string(key.fd()));
            stranded.push_back(key);
        }
    }

    // Swap first. A close may change other keys, and that must reach the set that will be used.
    selector.epoll() = std::move(fresh);
    for (const SelectionKey& key : stranded) {
        closeKey(key);
    }
    return selector.keys().size();
}
// lab: end rebuild

}  // namespace eddy::detail
