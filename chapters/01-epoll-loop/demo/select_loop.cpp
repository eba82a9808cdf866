#include "select_loop.hpp"

#include <eddy/detail/dispatch.hpp>

namespace eddy::ch01 {
namespace {

using namespace detail;

class Stopper final : public Selectable {
public:
    explicit Stopper(bool& stopped) : stopped_{&stopped} {}
    void onReadable() override { *stopped_ = true; }
    void closeNow() override {}  // the descriptor is the caller's

private:
    bool* stopped_;
};

}  // namespace

void SelectLoop::stopWhenReadable(int fd) {
    selector_.registerKey(fd, std::make_shared<Stopper>(stopped_)).setInterestOps(Ops::Read);
}

void SelectLoop::run() {
    while (!stopped_) {
        const Wakeup wakeup = selector_.select();
        if (wakeup.failed()) {
            throw std::system_error{wakeup.error, "epoll_wait"};
        }
        dispatchSelectedKeys(selector_);
        selector_.releaseCancelled();
    }
}

}  // namespace eddy::ch01
