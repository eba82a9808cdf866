#pragma once

#include <chrono>
#include <optional>

#include <eddy/http.hpp>

#include "chat_room.hpp"
#include "folder.hpp"

namespace eddy::ch13 {

struct SiteOptions {
    /// The folder to serve, if any.
    std::optional<std::string> root;
    /// Of a request's body, and of a WebSocket message.
    std::size_t maxBody = 1U << 20U;
    HttpServerConfig http;
    Delay idle = std::chrono::seconds{60};
};

/// What `serve` runs: /hello, /echo, /chat, and files. One serves every connection, from any
/// thread. It must be in a `shared_ptr`.
class WebSite final : public ChannelHandler, public std::enable_shared_from_this<WebSite> {
public:
    explicit WebSite(const SiteOptions& options);

    /// Fills a new connection's pipeline.
    void addTo(Channel& child);

    bool isSharable() const noexcept override { return true; }

    void channelRead(ChannelHandlerContext& ctx, Message&& message) override;
    void channelReadComplete(ChannelHandlerContext& ctx) override { ctx.flush(); }
    void userEventTriggered(ChannelHandlerContext& ctx, Message&& event) override;

private:
    SiteOptions options_;
    std::optional<Folder> root_;
    std::shared_ptr<WebSocketServerProtocolHandler> upgrader_;
    ch09::ChatRoom room_;
};

}  // namespace eddy::ch13
