#pragma once

#include <cstddef>
#include <cstdint>

namespace eddy {

/// How large a channel's receive buffers are, and how many it may fill in one pass. It is a plain
/// value, for any thread. Sizes are from 1 byte to 1 GiB; a bad one throws std::invalid_argument.
class RecvByteBufAllocator {
public:
    /// What a channel starts with: adaptive(64, 2048, 65536), and 16 reads a pass.
    RecvByteBufAllocator() noexcept = default;

    /// As in Netty, these two allow one read a pass until `withMaxMessagesPerRead` says otherwise.
    static RecvByteBufAllocator adaptive(std::size_t minimum, std::size_t initial,
                                         std::size_t maximum);
    static RecvByteBufAllocator fixed(std::size_t size) { return adaptive(size, size, size); }

    [[nodiscard]] RecvByteBufAllocator withMaxMessagesPerRead(int reads) const;

    std::size_t minimum() const noexcept { return minimum_; }
    std::size_t initial() const noexcept { return initial_; }
    std::size_t maximum() const noexcept { return maximum_; }
    int maxMessagesPerRead() const noexcept { return maxMessagesPerRead_; }

private:
    std::uint32_t minimum_ = 64;
    std::uint32_t initial_ = 2048;
    std::uint32_t maximum_ = 65536;
    int maxMessagesPerRead_ = 16;
};

}  // namespace eddy
