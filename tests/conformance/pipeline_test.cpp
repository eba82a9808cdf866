// How events and operations travel along a pipeline.

#include <map>
#include <ranges>

#include "replay.hpp"

namespace eddy::testing {
namespace {

constexpr const char* kInbound = "channelRead channelReadComplete";
constexpr const char* kOutbound = "write flush";

/// A message that is not bytes, under the name that Java gave it.
struct Integer {};

class BadWriter final : public Probe {
public:
    using Probe::Probe;

    void write(ChannelHandlerContext& ctx, Message&& message,
               const ChannelPromise& promise) override {
        log(ctx, "write", summarize(message));
        if (summarize(message) == quote("bad")) {
            throw Boom{};
        }
        ctx.write(std::move(message), promise);
    }

    void flush(ChannelHandlerContext& ctx) override {
        log(ctx, "flush", {});
        if (std::exchange(failNextFlush, false)) {
            throw Boom{};
        }
        ctx.flush();
    }

    bool failNextFlush = false;
};

TEST_CASE_FIXTURE(Replay, "03: the order of handlers") {
    const auto pong = [this](ChannelHandlerContext& ctx, Message&&) {
        ctx.channel().writeAndFlush(bytesOf("pong"), watched("w", ctx));
    };
    serve(server([&](ChannelPipeline& pipeline) {
        pipeline.addLast(probe("I1", kInbound)).addLast(probe("O1", kOutbound));
        pipeline.addLast(probe("I2", kInbound)).addLast(probe("O2", kOutbound));
        pipeline.addLast(probe("I3", kInbound, pong)).addLast(probe("O3", kOutbound));
    }));
    send("ping");
    received(peer().receive(4));
    CHECK(events() == expectation("03-handler-order"));
}

TEST_CASE_FIXTURE(Replay, "04: ctx.write against channel.write") {
    const auto reply = [](ChannelHandlerContext& ctx, Message&&) {
        ctx.write(bytesOf("a"));
        ctx.channel().write(bytesOf("b"));
        ctx.pipeline().write(bytesOf("c"));
        ctx.flush();
        ctx.channel().flush();
    };
    serve(server([&](ChannelPipeline& pipeline) {
        pipeline.addLast(probe("O1", kOutbound))
            .addLast(probe("W", kInbound, reply))
            .addLast(probe("O2", kOutbound));
    }));
    send("go");
    received(peer().receive(3));
    CHECK(events() == expectation("04-ctx-write-vs-channel-write"));
}

TEST_CASE_FIXTURE(Replay, "05: an exception in channelRead") {
    const std::string wanted = "channelRead channelReadComplete exceptionCaught channelInactive";
    const auto refuseBad = [](ChannelHandlerContext& ctx, Message&& message) {
        if (message.as<ByteBuf>().view() == "bad") {
            throw Boom{};
        }
        ctx.fireChannelRead(std::move(message));
    };
    serve(server([&](ChannelPipeline& pipeline) {
        pipeline.addLast(probe("A", wanted))
            .addLast(probe("B", wanted, refuseBad))
            .addLast(probe("C", wanted));
    }));
    send("bad");
    await("C channelReadComplete");
    send("good");
    await("C channelReadComplete", 2);
    trace.add(child->isOpen() ? "test open true" : "test open false");
    CHECK(events() == expectation("05-exception-in-channel-read"));
}

TEST_CASE_FIXTURE(Replay, "06: an exception in write") {
    const std::string wanted = "write flush exceptionCaught channelInactive";
    const auto bad = std::make_shared<BadWriter>(trace, "B", wanted);
    serve(server([&](ChannelPipeline& pipeline) {
        pipeline.addLast(probe("A", wanted)).addLast(bad).addLast(probe("C", wanted));
    }));
    const auto play = [this](const std::string& name, const std::function<void()>& action) {
        onWorker([&] {
            trace.add("test case " + name);
            action();
        });
    };
    play("write-throws", [&] { child->writeAndFlush(bytesOf("bad"), watched("w1", *child)); });
    play("void-promise", [&] { child->write(bytesOf("bad")); });
    play("flush-throws", [&] {
        bad->failNextFlush = true;
        child->flush();
    });
    play("not-bytes", [&] { child->write(Integer{}, watched("w2", *child)); });
    play("good", [&] { child->writeAndFlush(bytesOf("good"), watched("w3", *child)); });
    received(peer().receive(4));
    CHECK(events() == expectation("06-exception-in-write"));
}

TEST_CASE_FIXTURE(Replay, "07: adding and removing while events flow") {
    const std::string wanted =
        "handlerAdded handlerRemoved channelActive channelRead channelReadComplete";
    const auto makeWay = [&](ChannelHandlerContext& ctx, Message&& message) {
        ctx.pipeline().addAfter("A", "N", probe("N", wanted)).remove("A");
        ctx.fireChannelRead(std::move(message));
    };
    serve(server([&](ChannelPipeline& pipeline) {
        pipeline.addLast("A", probe("A", wanted, makeWay)).addLast("Z", probe("Z", wanted));
    }));
    send("one");
    await("Z channelReadComplete");
    send("two");
    await("Z channelReadComplete", 2);
    trace.add("test replace N R");
    child->pipeline().replace("N", "R", probe("R", wanted));
    settleAll();
    send("three");
    await("Z channelReadComplete", 3);
    closePeer();
    await("R handlerRemoved");
    CHECK(events() == expectation("07-add-remove-at-run-time"));
}

TEST_CASE_FIXTURE(Replay, "12: a handler on an executor") {
    const std::string wanted =
        "handlerAdded handlerRemoved channelRegistered channelUnregistered channelActive "
        "channelInactive channelRead channelReadComplete userEventTriggered "
        "channelWritabilityChanged exceptionCaught write flush close";
    const auto reply = [this](ChannelHandlerContext& ctx, Message&& message) {
        ctx.fireChannelRead(std::move(message));
        ctx.writeAndFlush(bytesOf("a"), watched("ctxPromise", ctx));
        ctx.writeAndFlush(bytesOf("b"), watched("channelPromise", ctx.channel()));
    };

    serve(server([&](ChannelPipeline& pipeline) {
        pipeline.addLast(probe("A", wanted))
            .addLast(executor, probe("X", wanted, reply))
            .addLast(probe("B", wanted));
    }));
    send("ping");
    received(peer().receive(2));
    closePeer();
    await("A handlerRemoved");

    std::multimap<std::string, std::string> byHandler;  // equal keys keep their order
    for (const std::string& line : events()) {
        const std::size_t handler = line.find(' ') + 1;
        byHandler.emplace(line.substr(handler, line.find(' ', handler) - handler), line);
    }
    Lines sorted;
    std::ranges::copy(std::views::values(byHandler), std::back_inserter(sorted));
    CHECK(sorted == expectation("12-offloaded-handler"));
}

}  // namespace
}  // namespace eddy::testing
