#include "buffer_trial.hpp"

#include <eddy/read_options.hpp>

#include "demo_server.hpp"
#include "reading_channels.hpp"

namespace eddy::ch06 {
namespace {

/// Counts the reads, and answers each whole message with one byte.
class Tallier final : public ChannelHandler {
public:
    Tallier(ReadTally& tally, std::size_t messageSize) noexcept
        : tally_{&tally}, messageSize_{messageSize} {}

    void channelRead(ChannelHandlerContext& ctx, Message&& message) override {
        const ByteBuf& buffer = message.as<ByteBuf>();
        ++tally_->reads;
        tally_->bytes += buffer.readableBytes();
        tally_->room += buffer.capacity();
        if (tally_->bytes % messageSize_ == 0) {
            ctx.writeAndFlush(ByteBuf::copyOf("k"));
        }
    }

private:
    ReadTally* tally_;
    std::size_t messageSize_;
};

}  // namespace

ReadTally tryBuffers(const RecvByteBufAllocator& sizes, std::size_t count, std::size_t size) {
    ReadTally tally;
    ch05::DemoServer<ServerSocketChannel> server{[&](Channel& child) {
        child.setOption(option::kRcvBufAllocator, sizes);
        child.pipeline().addLast<Tallier>(tally, size);
    }};
    support::Peer client{server.address()};
    const std::string message(size, 'm');
    for (std::size_t i = 0; i < count; ++i) {
        client.send(message);
        client.receive(1);
    }
    return ch02::runOn(server.worker(), [&tally] { return tally; });
}

}  // namespace eddy::ch06
