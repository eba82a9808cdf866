#include "probe.hpp"

namespace eddy::testing {
namespace {

TEST_SUITE_BEGIN("initializer");

TEST_CASE_FIXTURE(ProbeFixture, "an initializer fills each pipeline once, and then leaves it") {
    const auto initializer = std::make_shared<ChannelInitializer>([this](Channel& channel) {
        channel.pipeline().addLast("A", probe("A", "handlerAdded channelRegistered"));
    });
    for (int i = 0; i < 2; ++i) {
        EmbeddedChannel channel{initializer};
        CHECK(channel.pipeline().names() == Lines{"A"});
        CHECK(events.take() == Lines{"A handlerAdded", "A channelRegistered"});
    }
}

TEST_CASE("an initializer that throws is logged, and its channel is closed") {
    const LogCapture log;
    Lines left{"not looked at"};
    EmbeddedChannel channel{std::make_shared<ChannelInitializer>([&left](Channel& own) {
        own.eventLoop().execute([&] { left = own.pipeline().names(); });
        throw Boom{};
    })};
    CHECK_MESSAGE(left == Lines{}, "it leaves the pipeline even so");
    CHECK_FALSE_MESSAGE(channel.channel().isOpen(), "half a pipeline must not serve a client");
    CHECK(log.count("Boom") == 1);
}

TEST_CASE("a handler of the half that was built cannot keep its channel open") {
    struct Lingering final : ChannelHandler {
        void close(ChannelHandlerContext& /*ctx*/, const ChannelPromise& /*promise*/) override {}
    };
    const LogCapture log;
    EmbeddedChannel channel{std::make_shared<ChannelInitializer>([](Channel& own) {
        own.pipeline().addLast<Lingering>();
        throw Boom{};
    })};
    CHECK_FALSE(channel.channel().isOpen());
}

TEST_CASE_FIXTURE(ProbeFixture,
                  "an initializer that is in a pipeline twice leaves each place in turn") {
    int runs = 0;
    std::shared_ptr<ChannelInitializer> initializer;
    initializer = std::make_shared<ChannelInitializer>([&](Channel& channel) {
        if (++runs == 1) {
            channel.pipeline().addLast("second", initializer);
            events.add(channel.pipeline().names().front());
        }
    });
    EmbeddedChannel channel;
    channel.pipeline().addLast("first", initializer);
    CHECK(events.take() == Lines{"first"});
    CHECK(channel.pipeline().names().empty());
}

TEST_SUITE_END();

}  // namespace
}  // namespace eddy::testing
