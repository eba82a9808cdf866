#pragma once

#include "probe.hpp"

namespace eddy::testing {

/// A decoder in an embedded channel, and what comes out behind it: frames, and "!Class" for errors.
class Decoding {
public:
    explicit Decoding(NewHandler decoder)
        : channel{std::move(decoder), std::make_shared<Sink>(*this)} {}

    /// Feeds each piece as one read, and returns what has come out since last time.
    Lines feed(const Lines& pieces) {
        for (const std::string& piece : pieces) {
            channel.writeInbound(bytesOf(piece));
        }
        return std::exchange(output, {});
    }

    Lines finish() {
        channel.finish();
        return std::exchange(output, {});
    }

    Lines output;
    std::function<void(ChannelHandlerContext&)> afterFrame = [](ChannelHandlerContext& /*ctx*/) {};
    EmbeddedChannel channel;

private:
    struct Sink final : ChannelHandler {
        explicit Sink(Decoding& decoding) : owner{&decoding} {}
        void channelRead(ChannelHandlerContext& ctx, Message&& message) override {
            owner->output.push_back(message.as<ByteBuf>().toString());
            owner->afterFrame(ctx);
        }
        void exceptionCaught(ChannelHandlerContext& /*ctx*/,
                             const std::exception_ptr& cause) override {
            owner->output.push_back("!" + kindOf(cause));
        }
        Decoding* owner;
    };
};

inline const std::string kTooLong = "!TooLongFrameException";

}  // namespace eddy::testing
