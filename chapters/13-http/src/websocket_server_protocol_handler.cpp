#include <algorithm>
#include <optional>

#include <eddy/detail/handler_errors.hpp>
#include <eddy/detail/http_syntax.hpp>
#include <eddy/detail/websocket_key.hpp>
#include <eddy/detail/websocket_session.hpp>
#include <eddy/http_object_aggregator.hpp>
#include <eddy/query_string_decoder.hpp>
#include <eddy/websocket_server_protocol_handler.hpp>

namespace eddy {
namespace {

/// The answer to a request for an upgrade that is not as RFC 6455 has it.
std::optional<FullHttpResponse> refusalOfUpgrade(const HttpRequest& request) {
    const HttpHeaders& headers = request.headers;
    if (request.method != "GET" || request.version != HttpVersion::Http11 ||
        !headers.containsValue("Connection", "Upgrade") ||
        !detail::isWebSocketKey(headers.get("Sec-WebSocket-Key").value_or(""))) {
        return plainTextResponse(400, "an upgrade needs GET, HTTP/1.1, Connection and a key\n");
    }
    if (headers.get("Sec-WebSocket-Version") != "13") {
        FullHttpResponse refusal = plainTextResponse(426, "the only version here is 13\n");
        refusal.headers.add("Upgrade", "websocket").add("Connection", "Upgrade");
        refusal.headers.add("Sec-WebSocket-Version", "13");
        return refusal;
    }
    return std::nullopt;
}

}  // namespace

WebSocketServerProtocolHandler::WebSocketServerProtocolHandler(std::string path)
    : config_{.accepts = [path = std::move(path)](const HttpRequest& request) {
          return QueryStringDecoder{request.uri}.path() == path;
      }} {}

WebSocketServerProtocolHandler::WebSocketServerProtocolHandler(WebSocketServerProtocolConfig config)
    : config_{std::move(config)} {
    detail::checkedMaxFrameLength(config_.maxMessageSize);
    if (!config_.accepts) {
        throw std::invalid_argument{"a WebSocketServerProtocolConfig needs its `accepts`"};
    }
}

void WebSocketServerProtocolHandler::handlerAdded(ChannelHandlerContext& ctx) {
    detail::requireOnLoop(ctx);
}

void WebSocketServerProtocolHandler::channelRead(ChannelHandlerContext& ctx, Message&& message) {
    auto* request = message.is<FullHttpRequest>() ? &message.as<FullHttpRequest>() : nullptr;
    if (request == nullptr || !request->headers.containsValue("Upgrade", "websocket") ||
        !config_.accepts(*request)) {
        ctx.fireChannelRead(std::move(message));
    } else if (std::optional<FullHttpResponse> refusal = refusalOfUpgrade(*request)) {
        ctx.writeAndFlush(std::move(*refusal));
    } else {
        upgrade(ctx, std::move(*request));
    }
}

void WebSocketServerProtocolHandler::upgrade(ChannelHandlerContext& ctx,
                                             HttpRequest&& request) const {
    std::string subprotocol = subprotocolFor(request);
    const std::string proof = detail::webSocketAcceptFor(*request.headers.get("Sec-WebSocket-Key"));
    FullHttpResponse consent{{.status = 101}};
    consent.headers = {
        {"Upgrade", "websocket"}, {"Connection", "Upgrade"}, {"Sec-WebSocket-Accept", proof}};
    if (!subprotocol.empty()) {
        consent.headers.add("Sec-WebSocket-Protocol", subprotocol);
    }
    ctx.writeAndFlush(std::move(consent));  // the codec sees this, and leaves after this callback

    ChannelPipeline& pipeline = ctx.pipeline();
    const std::size_t most = config_.maxMessageSize;
    if (const auto aggregator = pipeline.get<HttpObjectAggregator>()) {
        pipeline.remove(*aggregator);
    }
    pipeline.addAfter(ctx.name(), {},
                      std::make_shared<detail::WebSocketSession>(most, config_.closeTimeout));
    pipeline.replace(ctx.name(), {}, std::make_shared<detail::WebSocketFrameDecoder>(most));
    ctx.fireUserEventTriggered(
        WebSocketHandshakeComplete{std::move(request), std::move(subprotocol)});
}

std::string WebSocketServerProtocolHandler::subprotocolFor(const HttpRequest& request) const {
    for (const std::string& ours : config_.subprotocols) {
        for (const std::string_view offered : request.headers.getAll("Sec-WebSocket-Protocol")) {
            if (std::ranges::count(detail::itemsOf(offered), ours) > 0) {
                return ours;
            }
        }
    }
    return {};
}

}  // namespace eddy
