#pragma once

#include <algorithm>
#include <cstddef>

namespace eddy::detail {

/// How many bytes to offer in one gathering write. Offering far more than the socket takes means
/// walking the same entries again and again, so the limit follows what it does take.
class GatherLimit {
public:
    explicit GatherLimit(std::size_t sendBufferSize) noexcept : bytes_{2 * sendBufferSize} {}

    std::size_t bytes() const noexcept { return bytes_; }

    void record(std::size_t attempted, std::size_t written) noexcept {
        constexpr std::size_t kTooSmallToJudge = 4096;
        if (written == attempted) {
            bytes_ = std::max(bytes_, 2 * attempted);
        } else if (attempted > kTooSmallToJudge && written < attempted / 2) {
            bytes_ = attempted / 2;
        }
    }

private:
    std::size_t bytes_;
};

}  // namespace eddy::detail
