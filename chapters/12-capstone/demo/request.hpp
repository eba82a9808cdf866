#pragma once

#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include <eddy/byte_buf.hpp>

#include "words.hpp"

namespace eddy::ch12 {

/// A command's name and its arguments. They share one buffer from the channel's pool, each behind
/// its length, so a request costs no allocation however many words it has.
class Request {
public:
    Request() noexcept = default;
    explicit Request(ByteBufAllocator& allocator) : packed_{allocator.buffer(kUsualSize)} {}

    /// A copy of `words`, in memory of its own.
    explicit Request(Words words);

    void add(std::string_view word);

    /// The bytes of the words and of their lengths.
    std::size_t size() const noexcept { return packed_.readableBytes(); }

    /// Replaces `words` with views of this request's.
    void unpack(std::vector<std::string_view>& words) const;

private:
    static constexpr std::size_t kUsualSize = 128;

    ByteBuf packed_;
};

/// Bytes that are no request, or one that is too large. Nothing after them can be trusted. The
/// decoder throws it to itself, and then passes it on as its last message.
class ProtocolError : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

}  // namespace eddy::ch12
