#pragma once

#include <chrono>
#include <functional>
#include <string>
#include <vector>

#include <eddy/channel_handler_context.hpp>
#include <eddy/http_messages.hpp>
#include <eddy/websocket_frames.hpp>

namespace eddy {

struct WebSocketServerProtocolConfig {
    /// Whether to grant a request for an upgrade. One that it turns down is passed on, as any other
    /// request is. A page of any site can ask, so look at its Origin header as well as its path.
    /// It runs on the loops, several at a time.
    std::function<bool(const HttpRequest&)> accepts;

    /// The first of these that the client offers is chosen.
    std::vector<std::string> subprotocols;

    /// A longer message, in however many fragments, closes the connection with code 1009.
    std::size_t maxMessageSize = 65536;

    /// How long a close may take, from the first Close frame of either side.
    Delay closeTimeout = std::chrono::seconds{10};
};

/// The user event that says that the connection now speaks WebSocket. It comes before any message,
/// so it is the moment to change your own handlers.
struct WebSocketHandshakeComplete {
    HttpRequest request;
    std::string subprotocol;
};

/// Upgrades a connection from HTTP to WebSocket (RFC 6455). Put it behind an HttpServerCodec and an
/// HttpObjectAggregator, on the loop. It is sharable.
///
/// At an upgrade those three leave the pipeline. From then on later handlers read and write the
/// messages of <eddy/websocket_frames.hpp>. A peer that breaks a rule is sent a Close frame with
/// the proper code, and later handlers get the WebSocketException as a user event.
class WebSocketServerProtocolHandler final : public ChannelHandler {
public:
    /// Grants every request for `path`, whatever its Origin.
    explicit WebSocketServerProtocolHandler(std::string path);

    /// Throws std::invalid_argument with no `accepts`, or a size that is not from 1 byte to 1 GiB.
    explicit WebSocketServerProtocolHandler(WebSocketServerProtocolConfig config);

    bool isSharable() const noexcept override { return true; }

    void handlerAdded(ChannelHandlerContext& ctx) override;
    void channelRead(ChannelHandlerContext& ctx, Message&& message) override;

private:
    void upgrade(ChannelHandlerContext& ctx, HttpRequest&& request) const;
    std::string subprotocolFor(const HttpRequest& request) const;

    WebSocketServerProtocolConfig config_;
};

}  // namespace eddy
