#pragma once

#include <cstddef>

#include <eddy/detail/option_request.hpp>
#include <eddy/recv_byte_buf_allocator.hpp>

namespace eddy::detail {

/// One channel's guess at how much its next read will bring. It goes up fast and down slowly,
/// since too small a buffer costs system calls and too large a one only memory.
class AdaptiveSize {
public:
    explicit AdaptiveSize(const RecvByteBufAllocator& limits = {}) noexcept
        : limits_{limits}, guess_{limits.initial()} {}

    const RecvByteBufAllocator& limits() const noexcept { return limits_; }
    std::size_t guess() const noexcept { return guess_; }

    /// Takes a sample: a read that filled its buffer, or the total of a pass.
    void record(std::size_t bytes) noexcept;

    void serve(OptionRequest& request);

private:
    RecvByteBufAllocator limits_;
    std::size_t guess_;
    bool wasSmallOnce_ = false;
};

}  // namespace eddy::detail
