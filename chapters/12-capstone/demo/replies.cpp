#include "replies.hpp"

#include <algorithm>
#include <array>
#include <charconv>

namespace eddy::ch12 {

void Replies::status(std::string_view text) {
    buffer().writeBytes("+").writeBytes(text).writeBytes("\r\n");
}

void Replies::error(std::string text) {
    // A line ending would let a client's bytes pass for a reply of their own.
    std::ranges::replace(text, '\r', ' ');
    std::ranges::replace(text, '\n', ' ');
    buffer().writeBytes("-").writeBytes(text).writeBytes("\r\n");
}

void Replies::integer(std::int64_t value) {
    header(':', value);
}

void Replies::bytes(std::string_view value) {
    header('$', std::ssize(value));
    buffer().writeBytes(value).writeBytes("\r\n");
}

void Replies::text(std::string_view lines) {
    constexpr std::string_view kFormat = "txt:";
    if (protocol_ == Protocol::Resp3) {
        header('=', std::ssize(kFormat) + std::ssize(lines));
        buffer().writeBytes(kFormat).writeBytes(lines).writeBytes("\r\n");
    } else {
        bytes(lines);
    }
}

void Replies::null() {
    buffer().writeBytes(protocol_ == Protocol::Resp3 ? "_\r\n" : "$-1\r\n");
}

void Replies::array(std::size_t size) {
    header('*', static_cast<std::int64_t>(size));
}

void Replies::map(std::size_t size) {
    if (protocol_ == Protocol::Resp3) {
        header('%', static_cast<std::int64_t>(size));
    } else {
        array(2 * size);
    }
}

Replies& Replies::key(std::string_view name) {
    bytes(name);
    return *this;
}

ByteBuf Replies::take() {
    ByteBuf batch = std::move(buffer_);
    // The water marks do not count spare room, so a batch that may have to wait keeps little of it.
    return batch.writableBytes() > batch.readableBytes() ? batch.copy() : std::move(batch);
}

void Replies::header(char type, std::int64_t number) {
    std::array<char, 24> line{type};
    const char* end = std::to_chars(&line[1], &line.back(), number).ptr;
    buffer().writeBytes({line.data(), end}).writeBytes("\r\n");
}

ByteBuf& Replies::buffer() {
    constexpr std::size_t kFirstSize = 1024;
    if (buffer_.capacity() == 0) {
        buffer_ = allocator_->buffer(kFirstSize);
    }
    return buffer_;
}

}  // namespace eddy::ch12
