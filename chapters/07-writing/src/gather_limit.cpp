#include <algorithm>

#include <eddy/detail/gather_limit.hpp>

namespace eddy::detail {

void GatherLimit::record(std::size_t attempted, std::size_t written) noexcept {
    constexpr std::size_t kTooSmallToJudge = 4096;
    if (written == attempted) {
        bytes_ = std::max(bytes_, 2 * attempted);
    } else if (attempted > kTooSmallToJudge && written < attempted / 2) {
        bytes_ = attempted / 2;
    }
}

}  // namespace eddy::detail
