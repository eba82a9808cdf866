#pragma once

#include <cstdint>
#include <string>

#include <eddy/channel_handler_context.hpp>
#include <eddy/http_messages.hpp>

namespace eddy::ch13 {

/// One part of a form is a PartHead, any number of PartContents, and a PartEnd.
struct PartHead {
    HttpHeaders headers;
};

struct PartContent {
    ByteBuf content;
};

struct PartEnd {};

/// Cuts the body of an upload from a browser's form into its parts, as it comes.
class MultipartDecoder final : public ChannelHandler {
public:
    explicit MultipartDecoder(std::size_t maxHeadSize);

    void channelRead(ChannelHandlerContext& ctx, Message&& message) override;

private:
    // lab: begin state
    enum class Place : std::uint8_t {
        NoForm,
        Preamble,
        AfterDelimiter,
        Head,
        Content,
        Epilogue,
        Failed,
    };

    void begin(const HttpRequest& request);
    bool step(ChannelHandlerContext& ctx);
    bool takeUpToDelimiter(ChannelHandlerContext& ctx);
    bool takeAfterDelimiter();
    bool takeHeadLine(ChannelHandlerContext& ctx);
    [[noreturn]] void fail(int status, const std::string& why);

    std::size_t maxHeadSize_;
    Place place_ = Place::NoForm;
    std::string delimiter_;
    ByteBuf kept_;
    HttpHeaders fields_;
    std::size_t headSize_ = 0;
    // lab: end state
};

}  // namespace eddy::ch13
