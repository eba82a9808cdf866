#pragma once

#include <cstddef>

#include <eddy/byte_buf.hpp>
#include <eddy/file_region.hpp>

/// The two ways to move the front of a region, which must not be empty. Each takes what it moves
/// off the region, and throws FileTruncatedException or std::system_error.
namespace eddy::detail {

/// Gives a socket up to `most` bytes, with no copy and no SIGPIPE. Returns how many it took.
std::size_t sendFront(FileRegion& region, int socket, std::size_t most);

/// Reads from 1 to `most` bytes.
ByteBuf readFront(FileRegion& region, ByteBufAllocator& allocator, std::size_t most);

}  // namespace eddy::detail
