#include "request_decoder.hpp"

#include <utility>

#include "inline_request.hpp"
#include "limits.hpp"
#include "words.hpp"

namespace eddy::ch12 {

// lab: begin parsing
namespace {

constexpr std::string_view kLineEnd = "\r\n";

/// Takes a type byte, a number and CRLF. `what` names the number, for an error.
std::optional<std::int64_t> readHeader(ByteBuf& in, const char* what) {
    constexpr std::size_t kLongestHeader = 24;  // so that a number which never ends is refused
    const std::string_view bytes = in.view().substr(0, kLongestHeader);
    const std::size_t end = bytes.find('\n');
    if (end == std::string_view::npos && bytes.size() < kLongestHeader) {
        return std::nullopt;
    }
    const bool ended = end != std::string_view::npos && bytes[end - 1] == '\r';
    const auto number = ended ? parseInteger(bytes.substr(1, end - 2)) : std::nullopt;
    if (!number) {
        throw ProtocolError{std::string{"invalid "} + what};
    }
    in.skipBytes(end + 1);
    return number;
}

void requireAtMost(std::size_t limit, std::size_t size, const char* what) {
    if (size > limit) {
        throw ProtocolError{what + std::string{": the limit is "} + std::to_string(limit)};
    }
}

}  // namespace

void RequestDecoder::decode(ChannelHandlerContext& ctx, ByteBuf& in, std::vector<Message>& out) {
    try {
        const bool isArray = wordsLeft_ > 0 || in.view().starts_with('*');
        if (!failed_ && (isArray ? readArray(in, ctx.alloc()) : readInline(in, ctx.alloc()))) {
            out.emplace_back(std::move(request_));
            requestBytes_ = 0;
        }
    } catch (const ProtocolError& error) {
        out.emplace_back(error);
        request_ = {};
        failed_ = true;
    }
    if (failed_) {
        in.skipBytes(in.readableBytes());
    }
}

bool RequestDecoder::readArray(ByteBuf& in, ByteBufAllocator& allocator) {
    if (wordsLeft_ == 0) {
        const std::optional<std::size_t> count = readWordCount(in);
        if (!count) {
            return false;
        }
        request_ = Request{allocator};
        wordsLeft_ = *count;
    }
    while (wordsLeft_ > 0 && readWord(in)) {
        --wordsLeft_;
    }
    return wordsLeft_ == 0;
}

bool RequestDecoder::readWord(ByteBuf& in) {
    if (!wordLength_) {
        wordLength_ = readWordLength(in);
    }
    // The length is only a claim, so no room is set aside for it.
    if (!wordLength_ || in.readableBytes() < *wordLength_ + kLineEnd.size()) {
        return false;
    }
    const std::size_t length = *std::exchange(wordLength_, std::nullopt);
    if (!in.view().substr(length).starts_with(kLineEnd)) {
        throw ProtocolError{"a word is longer than its header says"};
    }
    request_.add(in.view().substr(0, length));
    in.skipBytes(length + kLineEnd.size());
    return true;
}

std::optional<std::size_t> RequestDecoder::readWordCount(ByteBuf& in) {
    const std::optional<std::int64_t> number = readHeader(in, "multibulk length");
    if (!number) {
        return std::nullopt;
    }
    const auto count = static_cast<std::size_t>(std::max<std::int64_t>(*number, 0));
    requireAtMost(kMaxWords, count, "invalid multibulk length");
    return count;
}

std::optional<std::size_t> RequestDecoder::readWordLength(ByteBuf& in) {
    if (in.isReadable() && !in.view().starts_with('$')) {
        throw ProtocolError{std::string{"expected '$', got '"} + in.view().front() + "'"};
    }
    const std::optional<std::int64_t> number = readHeader(in, "bulk length");
    if (!number) {
        return std::nullopt;
    }
    if (*number < 0) {
        throw ProtocolError{"invalid bulk length"};
    }
    const auto length = static_cast<std::size_t>(*number);
    requireAtMost(kMaxWordBytes, length, "invalid bulk length");
    requestBytes_ += length;
    requireAtMost(kMaxRequestBytes, requestBytes_, "too many bytes in one request");
    return length;
}

bool RequestDecoder::readInline(ByteBuf& in, ByteBufAllocator& allocator) {
    const std::size_t end = in.view().find('\n', std::exchange(searched_, 0));
    requireAtMost(kMaxInlineBytes, std::min(end, in.readableBytes()), "too big inline request");
    if (end == std::string_view::npos) {
        searched_ = in.readableBytes();
        return false;
    }
    request_ = Request{allocator};
    for (const std::string& word : splitInline(in.view().substr(0, end))) {
        request_.add(word);
    }
    in.skipBytes(end + 1);
    return true;
}
// lab: end parsing

}  // namespace eddy::ch12
