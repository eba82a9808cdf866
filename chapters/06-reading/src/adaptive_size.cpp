#include <algorithm>
#include <bit>

#include <eddy/detail/adaptive_size.hpp>
#include <eddy/read_options.hpp>

namespace eddy::detail {
namespace {

// The sizes are a ladder: 16, 32, 48 and so on up to 512, and from there powers of two.
constexpr std::size_t kStep = 16;
constexpr std::size_t kDoublingFrom = 512;
constexpr int kRungsUp = 4;

std::size_t rungAbove(std::size_t size) noexcept {
    return size < kDoublingFrom ? ((size / kStep) + 1) * kStep : std::bit_ceil(size + 1);
}

std::size_t rungBelow(std::size_t size) noexcept {
    return size <= kDoublingFrom ? (size - 1) / kStep * kStep : std::bit_floor(size - 1);
}

}  // namespace

void AdaptiveSize::record(std::size_t bytes) noexcept {
    if (bytes >= guess_) {
        for (int rung = 0; rung < kRungsUp; ++rung) {
            guess_ = std::min(rungAbove(guess_), limits_.maximum());
        }
        wasSmallOnce_ = false;
    } else if (bytes <= rungBelow(guess_)) {
        if (wasSmallOnce_) {
            guess_ = std::max(rungBelow(guess_), limits_.minimum());
        }
        wasSmallOnce_ = !wasSmallOnce_;
    }
}

void AdaptiveSize::serve(OptionRequest& request) {
    request.serve(
        option::kRcvBufAllocator, [this] { return limits_; },
        [this](const RecvByteBufAllocator& limits) { *this = AdaptiveSize{limits}; });
}

}  // namespace eddy::detail
