#pragma once

#include <cstddef>

#include <eddy/recv_byte_buf_allocator.hpp>

namespace eddy::ch06 {

/// What a server's reads came to.
struct ReadTally {
    std::size_t reads = 0;
    std::size_t bytes = 0;
    /// The capacity of all the buffers: the memory that a handler which kept them would hold.
    std::size_t room = 0;
};

/// Sends `count` messages of `size` bytes to a server that sizes its buffers by `sizes`. Each goes
/// when the one before it has been read.
ReadTally tryBuffers(const RecvByteBufAllocator& sizes, std::size_t count, std::size_t size);

}  // namespace eddy::ch06
