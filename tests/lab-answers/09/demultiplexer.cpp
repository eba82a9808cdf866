#include "demultiplexer.hpp"

namespace eddy::ch09 {

// lab: begin code
Demultiplexer::Demultiplexer(std::size_t maxMessageLength, std::size_t maxOpenStreams)
    : maxMessageLength_{maxMessageLength}, maxOpenStreams_{maxOpenStreams} {}

void Demultiplexer::decode(ChannelHandlerContext& /*ctx*/, ByteBuf& in, std::vector<Message>& out) {
    if (isCorrupt_) {
        in.skipBytes(in.readableBytes());
        return;
    }
    if (!frame_) {
        beginFrame(in);
    }
    if (!frame_) {
        return;
    }
    Open& message = open_.at(frame_->stream);
    const std::size_t size = std::min(frame_->left, in.readableBytes());
    message.bytes.writeBytes(in.view().substr(0, message.isTooLong ? 0 : size));
    in.skipBytes(size);
    frame_->left -= size;
    if (frame_->left > 0) {
        return;
    }
    if (frame_->isLast) {
        if (!message.isTooLong) {
            out.emplace_back(StreamMessage{frame_->stream, std::move(message.bytes)});
        }
        open_.erase(frame_->stream);
    }
    frame_.reset();
}

void Demultiplexer::decodeLast(ChannelHandlerContext& /*ctx*/, ByteBuf& in,
                               std::vector<Message>& /*out*/) {
    if (!isCorrupt_ && (in.isReadable() || !open_.empty())) {
        giveUp("the input ended in the middle of a message");
    }
}

/// The number at `offset`, if all of it has come. It moves `offset` on, and takes nothing.
std::optional<std::uint32_t> Demultiplexer::numberAt(const ByteBuf& in, std::size_t& offset) {
    std::uint32_t value = 0;
    for (unsigned shift = 0; offset < in.readableBytes(); shift += 7) {
        const std::uint32_t byte = in.getU8(offset++);
        if (shift == 28 && byte > 0x0F) {
            giveUp("a number does not fit in 32 bits");
        }
        value |= (byte & 0x7FU) << shift;
        if (byte < 0x80) {
            return value;
        }
    }
    return std::nullopt;
}

void Demultiplexer::beginFrame(ByteBuf& in) {
    std::size_t headerLength = 0;
    const std::optional<std::uint32_t> tag = numberAt(in, headerLength);
    const std::optional<std::uint32_t> length = numberAt(in, headerLength);
    if (!tag || !length) {
        return;
    }
    in.skipBytes(headerLength);
    frame_ = {*tag / 2, *tag % 2 == 1, *length};
    Open& message = open_[frame_->stream];
    if (!frame_->isLast && open_.size() > maxOpenStreams_) {
        giveUp("too many streams are open");
    }
    if (!message.isTooLong && message.bytes.readableBytes() + *length > maxMessageLength_) {
        message = {.bytes = {}, .isTooLong = true};
        throw TooLongFrameException{maxMessageLength_};
    }
}

void Demultiplexer::giveUp(const std::string& why) {
    isCorrupt_ = true;
    open_.clear();
    throw CorruptedFrameException{why};
}
// lab: end code

}  // namespace eddy::ch09
