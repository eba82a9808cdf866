#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include <eddy/byte_buf.hpp>

namespace eddy::ch12 {

enum class Protocol : std::uint8_t { Resp2 = 2, Resp3 = 3 };

/// Replies, one behind another in one buffer. A command says what kind of thing it returns, and
/// only this class knows how each protocol spells that.
class Replies {
public:
    /// Later replies take their memory from `allocator`.
    void useAllocator(ByteBufAllocator& allocator) noexcept { allocator_ = &allocator; }

    /// Later replies are in `protocol`.
    void useProtocol(Protocol protocol) noexcept { protocol_ = protocol; }
    Protocol protocol() const noexcept { return protocol_; }

    /// "+OK". `text` is one of the server's own, with no line ending in it.
    void status(std::string_view text);
    /// "-ERR ...". `text` starts with the error's class, and may quote a client's bytes.
    void error(std::string text);
    void integer(std::int64_t value);
    void bytes(std::string_view value);
    /// Lines for a person to read.
    void text(std::string_view lines);
    void null();
    /// The next `size` replies are its elements.
    void array(std::size_t size);
    /// The next `size` pairs are its entries. Each is a `key`, and then any reply.
    void map(std::size_t size);
    Replies& key(std::string_view name);

    void bytesOrNull(const std::string* value) { value != nullptr ? bytes(*value) : null(); }

    std::size_t size() const noexcept { return buffer_.readableBytes(); }

    /// The replies so far. It then holds no memory until the next.
    ByteBuf take();

private:
    void header(char type, std::int64_t number);
    ByteBuf& buffer();

    ByteBufAllocator* allocator_ = &ByteBufAllocator::unpooled();
    ByteBuf buffer_;
    Protocol protocol_ = Protocol::Resp2;
};

}  // namespace eddy::ch12
