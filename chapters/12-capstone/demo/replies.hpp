#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include <eddy/byte_buf.hpp>

namespace eddy::ch12 {

/// Replies in RESP2, one behind another in one buffer.
class Replies {
public:
    /// Later replies take their memory from `allocator`.
    void useAllocator(ByteBufAllocator& allocator) noexcept { allocator_ = &allocator; }

    /// "+OK". `text` is one of the server's own, with no line ending in it.
    void status(std::string_view text);
    /// "-ERR ...". `text` starts with the error's class, and may quote a client's bytes.
    void error(std::string text);
    void integer(std::int64_t value);
    void bytes(std::string_view value);
    void null();
    /// The next `size` replies are its elements.
    void array(std::size_t size);

    void bytesOrNull(const std::string* value) { value != nullptr ? bytes(*value) : null(); }

    std::size_t size() const noexcept { return buffer_.readableBytes(); }

    /// The replies so far. It then holds no memory until the next.
    ByteBuf take() noexcept { return std::move(buffer_); }

private:
    void header(char type, std::int64_t number);
    ByteBuf& buffer();

    ByteBufAllocator* allocator_ = &ByteBufAllocator::unpooled();
    ByteBuf buffer_;
};

}  // namespace eddy::ch12
