#include <eddy/detail/spin_detector.hpp>
#include <eddy/detail/trace.hpp>

namespace eddy::detail {

// lab: begin count
bool SpinDetector::isSpinning(const Wakeup& wakeup, bool ranTasks) noexcept {
    // A ready key, a deadline, the doorbell and a signal are all good reasons to wake.
    if (ranTasks || wakeup.reason != Wakeup::Reason::Nothing) {
        emptyWakeups_ = 0;
        return false;
    }
    ++emptyWakeups_;
    EDDY_TRACE("emptyWakeup", {"count", emptyWakeups_}, {"threshold", threshold_});
    if (threshold_ < kLeastThreshold || emptyWakeups_ < threshold_) {
        return false;
    }
    emptyWakeups_ = 0;
    return true;
}
// lab: end count

}  // namespace eddy::detail
