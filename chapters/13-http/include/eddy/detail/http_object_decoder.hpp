#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include <eddy/byte_to_message_decoder.hpp>
#include <eddy/detail/http_framing.hpp>
#include <eddy/http_decoder_config.hpp>

namespace eddy::detail {

/// What requests and responses share: lines, fields and bodies. A subclass reads the start line,
/// and makes the head.
class HttpObjectDecoder : public ByteToMessageDecoder {
protected:
    explicit HttpObjectDecoder(const HttpDecoderConfig& config);

    /// A call deals with at most one message, so an override can stop between two of them.
    void decode(ChannelHandlerContext& ctx, ByteBuf& in, std::vector<Message>& out) override;
    void decodeLast(ChannelHandlerContext& ctx, ByteBuf& in, std::vector<Message>& out) override;

    /// Whether `decode` has seen a byte of a message, and has neither ended it nor refused it.
    bool isInMessage() const noexcept;

private:
    /// These two may throw HttpException. The line has no CRLF. The second adds the head to `out`,
    /// and says where its body ends.
    virtual void onStartLine(std::string_view line) = 0;
    virtual HttpFraming onHeaders(HttpHeaders&& headers, std::vector<Message>& out) = 0;

    // lab: begin state
    /// What comes next.
    enum class Part : std::uint8_t {
        StartLine,
        Header,
        Content,
        ContentUntilClose,
        ChunkSize,
        ChunkData,
        ChunkEnd,
        Trailer,
        Nothing,
    };

    void takeNextPart(ByteBuf& in, std::vector<Message>& out);
    std::optional<std::string_view> takeLine(ByteBuf& in);
    void requireRoomFor(std::size_t lineLength) const;
    void onLine(std::string_view line, std::vector<Message>& out);
    void addField(std::string_view line);
    HttpHeaders takeFields();
    void beginBody(HttpFraming framing, std::vector<Message>& out);
    void takeContent(ByteBuf& in, std::vector<Message>& out);
    void endMessage(std::vector<Message>& out);

    HttpDecoderConfig config_;
    HttpHeaders fields_;
    std::size_t fieldBytes_ = 0;
    std::size_t searched_ = 0;  // how much of a line has come, if its end has not
    std::uint64_t left_ = 0;    // of the body, or of the chunk
    Part part_ = Part::StartLine;
    bool skippedEmptyLine_ = false;
    // lab: end state
};

}  // namespace eddy::detail
