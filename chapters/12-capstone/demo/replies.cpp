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

void Replies::null() {
    header('$', -1);
}

void Replies::array(std::size_t size) {
    header('*', static_cast<std::int64_t>(size));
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
