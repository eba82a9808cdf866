#include <eddy/detail/trace.hpp>
#include <eddy/detail/wakeup_protocol.hpp>

namespace eddy::detail {

void WakeupProtocol::aboutToSleep(TimePoint deadline) noexcept {
    EDDY_TRACE("aboutToSleep");
    // lab: begin aboutToSleep
    nextWakeupNanos_.store(deadline.time_since_epoch().count());
    // lab: end aboutToSleep
}

void WakeupProtocol::awake() noexcept {
    // lab: begin awake
    nextWakeupNanos_.store(kAwake);
    // lab: end awake
}

bool WakeupProtocol::claimWakeup() noexcept {
    // lab: begin claimWakeup
    return nextWakeupNanos_.exchange(kAwake) != kAwake;
    // lab: end claimWakeup
}

bool WakeupProtocol::wakesBy(TimePoint time) const noexcept {
    // lab: begin wakesBy
    const std::int64_t nextWakeup = nextWakeupNanos_.load();
    return nextWakeup == kAwake || nextWakeup <= time.time_since_epoch().count();
    // lab: end wakesBy
}

}  // namespace eddy::detail
