#pragma once

#include <cstddef>

#include <eddy/byte_buf.hpp>

namespace eddy {

/// The allocator of socket channels. Each thread keeps the blocks that it frees and hands them
/// out again, with no lock. Any thread may allocate, and any thread may free.
///
/// Blocks are powers of two from 64 bytes to 64 KiB; larger buffers are not pooled. A thread keeps
/// at most 256 blocks and 1 MiB of each size, and gives them back when it ends.
class PooledByteBufAllocator final : public ByteBufAllocator {
public:
    static PooledByteBufAllocator& instance() noexcept;

    /// The bytes that the calling thread is keeping for later.
    static std::size_t cachedBytes() noexcept;

private:
    constexpr PooledByteBufAllocator() = default;

    char* allocate(std::size_t size) override;
    void deallocate(char* memory, std::size_t size) noexcept override;
};

}  // namespace eddy
