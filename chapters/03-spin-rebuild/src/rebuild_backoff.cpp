#include <algorithm>
#include <utility>

#include <eddy/detail/rebuild_backoff.hpp>

namespace eddy::detail {

bool RebuildBackoff::allows(TimePoint now) noexcept {
    constexpr int kImmediate = 2;
    constexpr int kMostDoublings = 6;

    if (now - std::exchange(lastRequest_, now) >= std::chrono::minutes{1}) {
        inARow_ = 0;
    }
    if (inARow_ >= kImmediate && now < nextAllowed_) {
        return false;
    }
    ++inARow_;
    const int doublings = std::clamp(inARow_ - kImmediate, 0, kMostDoublings);
    nextAllowed_ = now + std::chrono::seconds{1U << static_cast<unsigned>(doublings)};
    return true;
}

}  // namespace eddy::detail
