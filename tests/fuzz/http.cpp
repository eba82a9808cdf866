// Any bytes, to a server that echoes requests and WebSocket messages, and to a decoder of
// responses. Nothing may be logged, how the input is split must change nothing, and what has been
// decoded must encode to something that decodes the same.

#include <eddy/http.hpp>

#include "feeding.hpp"

namespace eddy::fuzz {
namespace {

constexpr HttpDecoderConfig kLimits{
    .maxInitialLineLength = 64, .maxHeaderSize = 256, .maxHeaderCount = 8};
constexpr std::size_t kMostContent = 100;

constexpr std::string_view kUpgrade =
    "GET /ws HTTP/1.1\r\nHost: h\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n"
    "Sec-WebSocket-Version: 13\r\nSec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n\r\n";

/// Random bytes would seldom get as far as a body or a frame, so each input also follows these.
constexpr auto kLeadIns = std::to_array<std::string_view>({
    "",
    "PUT / HTTP/1.1\r\nHost: h\r\n",
    "PUT / HTTP/1.1\r\nHost: h\r\nTransfer-Encoding: chunked\r\n\r\n",
    kUpgrade,
});

std::string sentBy(EmbeddedChannel& channel) {
    std::string all;
    while (const std::optional<ByteBuf> bytes = channel.readOutbound<ByteBuf>()) {
        all += bytes->view();
    }
    return all;
}

std::string encoded(FullHttpRequest&& request) {
    EmbeddedChannel channel{std::make_shared<HttpRequestEncoder>()};
    channel.writeOutbound(std::move(request));
    return sentBy(channel);
}

/// What a proxy would send on for a request. The next server must see just the same request.
std::string forwarded(FullHttpRequest&& request) {
    const std::string once = encoded(std::move(request));
    EmbeddedChannel next{std::make_shared<HttpRequestDecoder>(),
                         std::make_shared<HttpObjectAggregator>(kMostContent)};
    next.writeInbound(ByteBuf::copyOf(once));
    std::optional<FullHttpRequest> again = next.readInbound<FullHttpRequest>();
    require(again && !next.finish(), "one request was encoded as another number");
    require(encoded(std::move(*again)) == once, "a request changed on its way through");
    return once;
}

class Mirror final : public ChannelHandler {
    void channelRead(ChannelHandlerContext& ctx, Message&& message) override {
        if (message.is<FullHttpRequest>()) {
            const std::string bytes = forwarded(std::move(message.as<FullHttpRequest>()));
            ctx.writeAndFlush(plainTextResponse(404, bytes));
        } else if (message.is<TextWebSocketFrame>() || message.is<BinaryWebSocketFrame>()) {
            ctx.writeAndFlush(std::move(message));
        }
    }
};

std::string repliesTo(std::string_view bytes, std::size_t step) {
    EmbeddedChannel channel{
        std::make_shared<HttpServerCodec>(HttpServerConfig{.limits = kLimits}),
        std::make_shared<HttpObjectAggregator>(kMostContent),
        std::make_shared<WebSocketServerProtocolHandler>(WebSocketServerProtocolConfig{
            .accepts = [](const HttpRequest&) { return true; }, .maxMessageSize = kMostContent}),
        std::make_shared<Mirror>()};
    feed(channel, bytes, step);
    std::string replies = sentBy(channel);
    // A client whose body has come with its head is not told to continue.
    constexpr std::string_view kContinue = "HTTP/1.1 100 Continue\r\n\r\n";
    for (std::size_t at = 0; (at = replies.find(kContinue, at)) != std::string::npos;) {
        replies.erase(at, kContinue.size());
    }
    return replies;
}

class Notes final : public ChannelHandler {
public:
    explicit Notes(std::string& text) noexcept : text_{&text} {}

    void channelRead(ChannelHandlerContext& /*ctx*/, Message&& message) override {
        *text_ += message.is<HttpContent>() ? message.as<HttpContent>().content.view()
                                            : message.type().name();
    }

    void exceptionCaught(ChannelHandlerContext& /*ctx*/, const std::exception_ptr& cause) override {
        require(holds<HttpException>(cause), "a decoder threw something of its own");
        *text_ += describe(cause);
    }

private:
    std::string* text_;
};

std::string responsesIn(std::string_view bytes, std::size_t step) {
    std::string notes;
    EmbeddedChannel channel{std::make_shared<HttpResponseDecoder>(kLimits),
                            std::make_shared<Notes>(notes)};
    feed(channel, bytes, step);
    channel.finish();
    return notes;
}

}  // namespace

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    setLogSink([](LogLevel, std::string_view line) { require(false, std::string{line}.c_str()); });
    if (size == 0) {
        return 0;
    }
    const std::string rest{reinterpret_cast<const char*>(data) + 1, size - 1};
    const std::size_t choice = data[0] % (kLeadIns.size() + 1);
    const std::size_t step = 1 + (data[0] / 16U);
    const bool isResponse = choice == kLeadIns.size();
    const std::string bytes = std::string{isResponse ? "HTTP/1.1 " : kLeadIns[choice]} + rest;
    const auto outcomeOf = isResponse ? responsesIn : repliesTo;
    require(outcomeOf(bytes, bytes.size()) == outcomeOf(bytes, step),
            "the outcome depends on how the input was split");
    return 0;
}

}  // namespace eddy::fuzz
