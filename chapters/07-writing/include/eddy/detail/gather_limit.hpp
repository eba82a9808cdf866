#pragma once

#include <cstddef>

namespace eddy::detail {

/// How many bytes to offer in one gathering write. Offering far more than the socket takes means
/// walking the same entries again and again, so the limit follows what it does take.
class GatherLimit {
public:
    explicit GatherLimit(std::size_t sendBufferSize) noexcept : bytes_{2 * sendBufferSize} {}

    std::size_t bytes() const noexcept { return bytes_; }
    void record(std::size_t attempted, std::size_t written) noexcept;

private:
    std::size_t bytes_;
};

}  // namespace eddy::detail
