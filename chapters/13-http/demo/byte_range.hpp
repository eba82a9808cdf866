#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace eddy::ch13 {

struct ByteRange {
    std::uint64_t offset;
    std::uint64_t count;
};

/// What a Range header asks for, of a file of `size` bytes. The count is 0 if the file has none of
/// it. Nothing unless it is one valid range of bytes, and then the answer is the whole file.
std::optional<ByteRange> rangeIn(std::string_view header, std::uint64_t size);

}  // namespace eddy::ch13
