// How bytes are read and written, and held back.

#include <eddy/detail/adaptive_size.hpp>

#include "replay.hpp"
#include "served.hpp"

namespace eddy::testing {
namespace {

ServerBootstrap probedServer(Replay& replay) {
    return replay.server(
        [&replay](ChannelPipeline& pipeline) { pipeline.addLast(replay.probe("P", "*")); });
}

std::string pendingOf(const Channel& channel) {
    return "pending=" + std::to_string(channel.pendingWriteBytes()) +
           (channel.isWritable() ? " writable=true" : " writable=false");
}

struct PendingProbe final : Probe {
    using Probe::Probe;
    void channelWritabilityChanged(ChannelHandlerContext& ctx) override {
        log(ctx, "channelWritabilityChanged", pendingOf(ctx.channel()));
    }
};

struct SizeProbe final : Probe {
    using Probe::Probe;
    void channelRead(ChannelHandlerContext& ctx, Message&& message) override {
        const ByteBuf bytes = std::move(message.as<ByteBuf>());
        log(ctx, "channelRead",
            std::to_string(bytes.readableBytes()) + "/" + std::to_string(bytes.capacity()));
    }
};

/// Drives `size` through one pass as the read loop would, and tells what it offered.
std::string modelPass(AdaptiveSize& size, std::size_t available) {
    std::string reads;
    std::size_t total = 0;
    for (int read = 0; read < 16; ++read) {
        const std::size_t offered = size.guess();
        const std::size_t got = std::min(offered, available - total);
        total += got;
        reads += (reads.empty() ? "" : ",") + std::to_string(got) + "/" + std::to_string(offered);
        if (got < offered) {
            break;
        }
        size.record(got);
    }
    size.record(total);
    return "available=" + std::to_string(available) + " reads=" + reads +
           " next=" + std::to_string(size.guess());
}

TEST_CASE_FIXTURE(Replay, "08: half-closure") {
    serve(probedServer(*this).childOption(option::kAllowHalfClosure, true));
    send("ping");
    await("channelReadComplete");
    trace.add("peer shutdownOutput");
    peer().shutdownOutput();
    await("ChannelInputShutdownReadComplete");
    waitForNothing();
    trace.add("test writeAndFlush");
    child->writeAndFlush(bytesOf("late"));
    received(peer().receive(4));
    trace.add("test close");
    child->close();
    await("handlerRemoved");
    CHECK(events() == expectation("08-half-close"));
}

TEST_CASE_FIXTURE(Replay, "09: autoRead off") {
    serve(probedServer(*this)
              .childOption(option::kAutoRead, false)
              .childOption(option::kRcvBufAllocator,
                           RecvByteBufAllocator::fixed(4).withMaxMessagesPerRead(16)));
    send("aaaabbbbccccdddd");
    awaitUnread(descriptorOf(*child), 16);
    waitForNothing();
    for (std::size_t reads = 1; reads <= 2; ++reads) {
        trace.add("test read");
        child->read();
        await("channelReadComplete", reads);
        waitForNothing();
    }
    trace.add("test setAutoRead true");
    child->setAutoRead(true);
    await("channelReadComplete", 3);
    CHECK(events() == expectation("09-auto-read-off"));
}

TEST_CASE_FIXTURE(Replay, "10: water marks") {
    const auto fill = [this](ChannelPipeline& pipeline) {
        pipeline.addLast<PendingProbe>(trace, "P", "channelWritabilityChanged flush");
    };
    serve(server(fill).childOption(option::kWriteBufferWaterMark, {.low = 400, .high = 600}));
    onWorker([this] {
        for (const std::string name : {"w1", "w2", "w3", "w4", "w5"}) {
            child->write(bytesOf(pattern(104)), child->newPromise())
                .addListener([this, name](const ChannelFuture& sent) {
                    trace.add(name + " " + stateOf(sent) + " " + pendingOf(*child));
                });
            trace.add("test wrote " + name + " " + pendingOf(*child));
        }
        child->flush();
        trace.add("test flushed " + pendingOf(*child));
    });
    received(peer().receive(520));
    CHECK(events() == expectation("10-water-marks"));
}

TEST_CASE_FIXTURE(Replay, "15: adaptive sizes on a socket, from 1,024") {
    const auto fill = [this](ChannelPipeline& pipeline) {
        pipeline.addLast<SizeProbe>(trace, "P", "channelRead channelReadComplete");
    };
    serve(server(fill).childOption(
        option::kRcvBufAllocator,
        RecvByteBufAllocator::adaptive(64, 1024, 65536).withMaxMessagesPerRead(16)));
    std::size_t passes = 0;
    for (const std::size_t burst :
         {600U, 100U, 100U, 100U, 600U, 5000U, 100U, 20000U, 100U, 100U, 100U}) {
        Hold hold{worker.next()};
        send(pattern(burst));
        awaitUnread(descriptorOf(*child), burst);
        hold.release();
        await("channelReadComplete", ++passes);
    }
    CHECK(events() == expectation("15-adaptive-sizes-socket"));
}

TEST_CASE_FIXTURE(Replay, "16: adaptive sizes with no socket") {
    using Passes = std::vector<std::size_t>;
    const auto model = [this](std::size_t initial, const Passes& passes) {
        trace.add("test case 64 " + std::to_string(initial) + " 65536");
        AdaptiveSize size{RecvByteBufAllocator::adaptive(64, initial, 65536)};
        for (const std::size_t available : passes) {
            trace.add("allocator pass " + modelPass(size, available));
        }
    };
    const Passes mixed{1024, 1024, 100, 100, 100, 100, 2'000'000, 100, 100, 20000, 100, 100};
    model(1024, mixed);
    model(2048, mixed);
    model(160, Passes(18, 1));
    model(64, {1000, 10, 10, 300, 10, 10});
    CHECK(events() == expectation("16-adaptive-sizes-model"));
}

TEST_CASE_FIXTURE(Replay, "24: shutdownOutput") {
    serve(probedServer(*this));
    const auto outcome = [this](const std::string& name) {
        ChannelPromise promise = child->newPromise();
        promise.future().addListener([this, name](const ChannelFuture& done) {
            trace.add(name + (done.isSuccess() ? " success" : " failure"));
        });
        return promise;
    };
    onWorker([&] {
        child->writeAndFlush(bytesOf("sent"), outcome("w1"));
        child->write(bytesOf("unflushed"), outcome("w2"));
        child->shutdownOutput(outcome("shutdown"));
        trace.add("test shutdownReturned");
        child->writeAndFlush(bytesOf("late"), outcome("w3"));
        child->shutdownOutput(outcome("again"));
    });
    received(peer().receiveAll());
    send("ping");
    await("channelReadComplete");
    closePeer();
    await("handlerRemoved");
    CHECK(events() == expectation("24-shutdown-output"));
}

}  // namespace
}  // namespace eddy::testing
