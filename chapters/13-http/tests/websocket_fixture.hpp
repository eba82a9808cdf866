#pragma once

#include "http_fixture.hpp"

namespace eddy::testing {

/// A frame's first byte is its opcode, plus Final unless more fragments follow.
enum FrameBits : std::uint8_t {
    MoreOfIt = 0,
    Text = 1,
    Binary = 2,
    Close = 8,
    Ping = 9,
    Pong = 10,
    Final = 0x80,
};

/// A client's frame, masked. Its length takes `lengthBytes` more bytes: 0, 2 or 8; or as few as it
/// can.
inline std::string frame(int firstByte, std::string payload,
                         std::optional<std::size_t> lengthBytes = {}) {
    const std::size_t size = payload.size();
    const std::size_t width = lengthBytes.value_or((size > 125 ? 2 : 0) + (size > 65535 ? 6 : 0));
    const std::size_t marker = width == 2 ? 126 : 127;
    ByteBuf bytes;
    bytes.writeU8(firstByte).writeU8(128 + (width == 0 ? size : marker));
    if (width > 0) {
        bytes.writeUnsigned(size, width, std::endian::big);
    }
    const std::string mask = "\x37\xfa\x21\x3d";
    for (std::size_t i = 0; i < size; ++i) {
        payload[i] = static_cast<char>(payload[i] ^ mask[i % 4]);
    }
    return bytes.toString() + mask + payload;
}

/// A Close frame's payload.
inline std::string closing(int code, const std::string& reason = "") {
    return ByteBuf{}.writeU16(code).toString() + reason;
}

inline const std::string kUpgradeHeaders =
    "Upgrade: websocket\r\nConnection: Upgrade\r\nSec-WebSocket-Version: 13\r\n"
    "Sec-WebSocket-Key: dGhlIHNhbXBsZSBub25jZQ==\r\n";

/// A server that grants upgrades of /ws, in an embedded channel.
class WebSocketRig {
public:
    /// Unless `upgrades` is false, the handshake has been made. A close may take 10 s.
    explicit WebSocketRig(std::size_t maxMessageSize = 100'000, bool upgrades = true)
        : embedded{std::make_shared<HttpServerCodec>(), std::make_shared<HttpObjectAggregator>(99),
                   std::make_shared<WebSocketServerProtocolHandler>(WebSocketServerProtocolConfig{
                       .accepts = [](const HttpRequest& head) { return head.uri == "/ws"; },
                       .subprotocols = {"v2", "v1"},
                       .maxMessageSize = maxMessageSize}),
                   std::make_shared<Sink>(*this)} {
        if (upgrades) {
            feed({request("GET /ws", kUpgradeHeaders)});
            sentBy(embedded);
        }
    }

    /// The peer sends each piece. This returns what the application has had since last time: such
    /// as "text hello", "binary hello", "pong hello", "close 1000 bye", and "refused 1002".
    Lines feed(const Lines& pieces) {
        for (const std::string& piece : pieces) {
            embedded.peerSends(bytesOf(piece));
        }
        return std::exchange(heard, {});
    }

    /// The frames that the peer has been sent since last time: such as "text hello", "pong hello",
    /// "close 1002", and "close" for one with no code.
    Lines sent() {
        embedded.runPendingTasks();
        Lines frames;
        for (ByteBuf bytes = bytesOf(sentBy(embedded)); bytes.isReadable();) {
            const int opcode = bytes.readU8() - Final;
            std::size_t size = bytes.readU8();
            if (size >= 126) {
                size = size == 126 ? bytes.readU16() : bytes.readU64();
            }
            const ByteBuf payload = bytes.readBytes(size);
            if (opcode != Close) {
                frames.push_back(kNames.at(opcode) + payload.toString());
            } else {
                frames.push_back(size == 0 ? "close" : "close " + std::to_string(payload.getU16()));
            }
        }
        return frames;
    }

    Lines heard;
    /// It runs in the application's callback for each message.
    std::function<void(ChannelHandlerContext&)> afterRead = [](ChannelHandlerContext& /*ctx*/) {};
    std::function<void(ChannelHandlerContext&)> afterUpgrade = afterRead;
    EmbeddedChannel embedded;

private:
    static inline const std::map<int, std::string> kNames{
        {Text, "text "}, {Binary, "binary "}, {Ping, "ping "}, {Pong, "pong "}};

    struct Sink final : ChannelHandler {
        explicit Sink(WebSocketRig& rig) : owner{&rig} {}

        void channelRead(ChannelHandlerContext& ctx, Message&& message) override {
            owner->heard.push_back(lineFor(message));
            owner->afterRead(ctx);
        }

        void userEventTriggered(ChannelHandlerContext& ctx, Message&& event) override {
            if (event.is<WebSocketException>()) {
                const int code = event.as<WebSocketException>().code();
                owner->heard.push_back("refused " + std::to_string(code));
            } else if (event.is<WebSocketHandshakeComplete>()) {
                owner->heard.emplace_back("upgraded");
                owner->afterUpgrade(ctx);
            }
            ctx.fireUserEventTriggered(std::move(event));
        }

        WebSocketRig* owner;
    };

    static std::string lineFor(const Message& message) {
        if (message.is<TextWebSocketFrame>()) {
            return "text " + message.as<TextWebSocketFrame>().content.toString();
        }
        if (message.is<BinaryWebSocketFrame>()) {
            return "binary " + message.as<BinaryWebSocketFrame>().content.toString();
        }
        if (message.is<PongWebSocketFrame>()) {
            return "pong " + message.as<PongWebSocketFrame>().content.toString();
        }
        if (message.is<CloseWebSocketFrame>()) {
            const auto& [code, reason] = message.as<CloseWebSocketFrame>();
            return "close " + std::to_string(code) + (reason.empty() ? "" : " ") + reason;
        }
        return "request " + message.as<FullHttpRequest>().uri;
    }
};

}  // namespace eddy::testing
