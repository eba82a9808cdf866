#pragma once

#include <cstdint>
#include <map>

#include <eddy/byte_to_message_decoder.hpp>

namespace eddy::ch09 {

struct StreamMessage {
    std::uint32_t stream;
    ByteBuf bytes;
};

/// Puts together the messages of streams whose frames are mixed on one connection.
class Demultiplexer final : public ByteToMessageDecoder {
public:
    Demultiplexer(std::size_t maxMessageLength, std::size_t maxOpenStreams);

private:
    void decode(ChannelHandlerContext& ctx, ByteBuf& in, std::vector<Message>& out) override;

    // lab: begin state
    struct Open {
        ByteBuf bytes;
        bool isTooLong = false;
    };

    struct Frame {
        std::uint32_t stream;
        bool isLast;
        std::size_t left;
    };

    void decodeLast(ChannelHandlerContext& ctx, ByteBuf& in, std::vector<Message>& out) override;
    std::optional<std::uint32_t> numberAt(const ByteBuf& in, std::size_t& offset);
    void beginFrame(ByteBuf& in);
    [[noreturn]] void giveUp(const std::string& why);

    std::size_t maxMessageLength_;
    std::size_t maxOpenStreams_;
    std::map<std::uint32_t, Open> open_;
    std::optional<Frame> frame_;
    bool isCorrupt_ = false;
    // lab: end state
};

}  // namespace eddy::ch09
