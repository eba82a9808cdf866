#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include <eddy/channel.hpp>

namespace eddy::ch14 {

/// What a client says before anything is encrypted. Whatever it has not said is empty.
struct ClientHello {
    std::string serverName;
    std::vector<std::string> protocols;
};

/// Reads a TLS client's first message, lets `route` fill the rest of the pipeline, and leaves.
class HelloSniffer final : public ChannelHandler {
public:
    /// The future says when the pipeline is ready. Any thread may complete it.
    using Route = std::function<Future<void>(Channel&, const ClientHello&)>;

    HelloSniffer(Route route, std::size_t maxHelloSize);

    void channelRead(ChannelHandlerContext& ctx, Message&& message) override;
    void handlerRemoved(ChannelHandlerContext& ctx) override;

private:
    // lab: begin state
    std::optional<ClientHello> helloSoFar();
    void route(ChannelHandlerContext& ctx, const ClientHello& hello);
    void leave(ChannelHandlerContext& ctx, const std::exception_ptr& failure);

    Route route_;
    std::size_t maxHelloSize_;
    ByteBuf kept_;            // all that has come, as it came
    std::size_t parsed_ = 0;  // how much of that has been looked at
    std::size_t leftOfRecord_ = 0;
    ByteBuf message_;  // the records' bodies, joined
    bool looking_ = true;
    // Held while the route is at work. Its listener checks that this is still there.
    std::shared_ptr<ReadPause> waiting_;
    // lab: end state
};

}  // namespace eddy::ch14
