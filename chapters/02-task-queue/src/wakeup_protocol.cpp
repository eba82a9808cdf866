#include <eddy/detail/trace.hpp>
#include <eddy/detail/wakeup_protocol.hpp>

namespace eddy::detail {

// lab: begin protocol
void WakeupProtocol::aboutToSleep(TimePoint deadline) noexcept {
    EDDY_TRACE("aboutToSleep");
    nextWakeupNanos_.store(deadline.time_since_epoch().count());
}

void WakeupProtocol::awake() noexcept {
    nextWakeupNanos_.store(kAwake);
}

bool WakeupProtocol::claimWakeup() noexcept {
    return nextWakeupNanos_.exchange(kAwake) != kAwake;
}

bool WakeupProtocol::wakesBy(TimePoint time) const noexcept {
    const std::int64_t nextWakeup = nextWakeupNanos_.load();
    return nextWakeup == kAwake || nextWakeup <= time.time_since_epoch().count();
}
// lab: end protocol

}  // namespace eddy::detail
