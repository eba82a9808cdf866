#include "web_site.hpp"

#include <eddy/close_after_flush.hpp>
#include <eddy/pause_while_unwritable.hpp>
#include <eddy/timeout_handlers.hpp>

#include "basic_handlers.hpp"
#include "chat_member.hpp"
#include "chat_page.hpp"
#include "static_files.hpp"
#include "web_sockets.hpp"

namespace eddy::ch13 {
namespace {

constexpr std::string_view kNoFiles =
    "This server has /hello, /echo and /chat, and no files.\n"
    "For the course's book, run `make book` and start it again. For others, give --root.\n";

constexpr std::chrono::seconds kPatienceOfTheChat{2};

/// To be idle is no fault in a web client, so it is not worth a line of the log.
class IgnoreTimeouts final : public ChannelHandler {
public:
    bool isSharable() const noexcept override { return true; }

    void exceptionCaught(ChannelHandlerContext& ctx, const std::exception_ptr& cause) override {
        if (!holds<ReadTimeoutException>(cause)) {
            ctx.fireExceptionCaught(cause);
        }
    }
};

/// A browser says which site's page is asking, and only our own may. Other clients say nothing.
bool mayUpgrade(const HttpRequest& request) {
    const std::string path = QueryStringDecoder{request.uri}.path();
    const auto origin = request.headers.get("Origin");
    const std::string here = "://" + std::string{request.headers.get("Host").value_or("")};
    return (path == "/echo" || path == "/chat") && (!origin || origin->ends_with(here));
}

FullHttpResponse contentOfType(const char* type, ByteBuf content) {
    return {{.headers = {{"Content-Type", type}}}, std::move(content)};
}

}  // namespace

WebSite::WebSite(const SiteOptions& options)
    : options_{options},
      root_{options.root},
      upgrader_{std::make_shared<WebSocketServerProtocolHandler>(WebSocketServerProtocolConfig{
          .accepts = mayUpgrade, .maxMessageSize = options.maxBody})} {}

void WebSite::addTo(Channel& child) {
    static const auto closeAtEnd = std::make_shared<CloseAfterLastReply>();
    static const auto ignoreTimeouts = std::make_shared<IgnoreTimeouts>();
    static const auto closeOnError = std::make_shared<ch05::CloseOnError>();
    child.pipeline()
        .addLast<ReadTimeoutHandler>(options_.idle)
        .addLast<HttpServerCodec>(options_.http)
        .addLast<HttpObjectAggregator>(options_.maxBody)
        .addLast(upgrader_)
        .addLast(shared_from_this())
        .addLast(closeAtEnd)
        .addLast(ignoreTimeouts)
        .addLast(closeOnError);
}

void WebSite::channelRead(ChannelHandlerContext& ctx, Message&& message) {
    auto& request = message.as<FullHttpRequest>();
    const QueryStringDecoder target{request.uri};
    const std::string_view path = target.path();
    if (request.headers.containsValue("Upgrade", "websocket")) {
        respond(ctx, plainTextResponse(403, "only this site may open /echo or /chat\n"));
    } else if (path == "/echo" && request.method != "CONNECT") {
        respond(ctx, contentOfType("application/octet-stream", std::move(request.content)));
    } else if (request.method != "GET" && request.method != "HEAD") {
        respond(ctx, {{.status = 405, .headers = {{"Allow", "GET, HEAD"}}}});
    } else if (path == "/hello") {
        respond(ctx, contentOfType("text/plain", ByteBuf::copyOf("hello", ctx.alloc())));
    } else if (path == "/chat") {
        respond(ctx, contentOfType("text/html; charset=utf-8", ByteBuf::copyOf(kChatPage)));
    } else if (root_) {
        serveFile(ctx, request, *root_, target.path());
    } else {
        respond(ctx, plainTextResponse(404, kNoFiles));
    }
}

void WebSite::userEventTriggered(ChannelHandlerContext& ctx, Message&& event) {
    if (!event.is<WebSocketHandshakeComplete>()) {
        ctx.fireUserEventTriggered(std::move(event));
        return;
    }
    ChannelPipeline& pipeline = ctx.pipeline();
    const std::string& here = ctx.name();
    pipeline.addBefore(here, {}, std::make_shared<Heartbeat>(options_.idle.length() / 2));
    if (QueryStringDecoder{event.as<WebSocketHandshakeComplete>().request.uri}.path() == "/chat") {
        pipeline.addBefore(here, {}, std::make_shared<TextAsLines>());
        pipeline.replace(here, {}, std::make_shared<ch09::ChatMember>(room_, kPatienceOfTheChat));
        room_.join(ctx.channel());  // the member has come too late for channelActive
    } else {
        pipeline.addBefore(here, {}, std::make_shared<PauseWhileUnwritable>());
        pipeline.replace(here, {}, std::make_shared<WebSocketEcho>());
    }
}

}  // namespace eddy::ch13
