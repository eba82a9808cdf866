// What one would write first, each beside the input that breaks it. The lesson quotes both.

#include "probe.hpp"

namespace eddy::testing::plain {
namespace {

struct PlainContext {
    void fireChannelRead(const std::string& message) const { next->handler(*next, message); }

    std::function<void(PlainContext&, const std::string&)> handler;
    PlainContext* next = nullptr;
};

TEST_CASE("a plain hop lets a throw unwind through the handlers before it") {
    Journal served;
    PlainContext logic{[&](PlainContext& /*ctx*/, const std::string& request) {
        served.add(request == "bad" ? throw Boom{} : request);
    }};
    PlainContext splitter{[](PlainContext& ctx, const std::string& /*three requests*/) {
        for (const char* request : {"first", "bad", "last"}) {
            ctx.fireChannelRead(request);
        }
    }};
    splitter.next = &logic;
    const PlainContext head{.next = &splitter};

    CHECK_THROWS_AS(head.fireChannelRead("first bad last"), Boom);  // into the read loop
    CHECK(served.take() == Lines{"first"});                         // and "last" is lost
}

struct VectorPipeline {
    void fireFrom(std::size_t place) const {
        if (place < handlers.size()) {
            const auto handler = handlers[place];
            (*handler)(place);
        }
    }

    using Handler = std::function<void(std::size_t place)>;
    std::vector<std::shared_ptr<Handler>> handlers;
};

TEST_CASE("in a plain vector, a handler that removes itself makes the event skip its neighbour") {
    Journal reached;
    VectorPipeline pipeline;
    for (const std::string name : {"gate", "decrypt", "logic"}) {
        pipeline.handlers.push_back(
            std::make_shared<VectorPipeline::Handler>([&, name](std::size_t place) {
                reached.add(name);
                if (name == "gate") {
                    pipeline.handlers.erase(pipeline.handlers.begin());
                }
                pipeline.fireFrom(place + 1);
            }));
    }
    pipeline.fireFrom(0);
    CHECK(reached.take() == Lines{"gate", "logic"});
}

TEST_CASE("a plain report of a failed write feeds on itself") {
    int reports = 0;
    std::function<void()> exceptionCaught;
    const auto writeThatFails = [&] { exceptionCaught(); };
    exceptionCaught = [&] {
        if (++reports < 100) {  // or else until the stack overflows
            writeThatFails();   // "sorry"
        }
    };
    writeThatFails();
    CHECK(reports == 100);
}

TEST_CASE("one plain handler with state cannot serve two channels") {
    struct Login final : ChannelHandler {
        bool loggedIn = false;  // whose?
    };
    const auto login = std::make_shared<Login>();
    const EmbeddedChannel first{login};
    CHECK_THROWS_AS(EmbeddedChannel{login}, std::invalid_argument);
}

TEST_CASE("a plain timer runs after its handler has been destroyed") {
    ContextHandle ctx;
    EmbeddedChannel channel{std::make_shared<Anchor>(ctx)};
    const std::weak_ptr<Anchor> handler = channel.pipeline().get<Anchor>();
    Journal timers;
    ctx->executor().schedule([&] { timers.add(handler.expired() ? "plain: freed" : "plain"); }, 5s);
    ctx->schedule([&] { timers.add("the handler's own"); }, 5s);

    channel.peerEndsStream();
    channel.advanceTimeBy(5s);
    CHECK(timers.take() == Lines{"plain: freed"});
}

TEST_CASE("a plain handle does not show that a reply is still to come") {
    ContextHandle ctx;
    EmbeddedChannel plain{std::make_shared<Anchor>(ctx)};
    plain.finish();
    CHECK(plain.ending() == EmbeddedChannel::Ending::EndOfStream);  // "that was all"

    EmbeddedChannel real{std::make_shared<Anchor>(ctx)};
    const OwedReply reply{*ctx};
    real.finish();
    CHECK(real.ending() == EmbeddedChannel::Ending::Reset);
}

}  // namespace
}  // namespace eddy::testing::plain
