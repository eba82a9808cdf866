#include "basic_handlers.hpp"
#include "plain_channels.hpp"
#include "probe.hpp"
#include "served.hpp"

namespace eddy::testing {
namespace {

struct BootstrapFixture {
    BootstrapFixture() {
        bootstrap.channel<ch05::ServerSocketChannel>().childHandler([this](Channel& child) {
            children.add(threadName() + " " + child.attr(greeting).value_or("none"));
            child.pipeline().addLast<ch05::Echo>();
        });
    }

    SocketAddress bind() const { return resultOf(bootstrap.bind(loopback()))->localAddress(); }

    LogCapture log;
    Journal children;
    AttributeKey<std::string> greeting{"greeting"};
    ch04::Groups groups{2};
    ServerBootstrap bootstrap{groups.boss, groups.workers};
};

TEST_SUITE_BEGIN("acceptor");

TEST_CASE_FIXTURE(BootstrapFixture, "each child gets its settings, and then the next worker") {
    bootstrap.childAttr(greeting, "hello");
    const SocketAddress address = bind();
    bootstrap.childAttr(greeting, "too late for that listener");
    for (int i = 0; i < 3; ++i) {
        CHECK(Peer{address}.roundTrip("hi") == "hi");
    }
    CHECK(children.take() == Lines{"worker-0 hello", "worker-1 hello", "worker-0 hello"});
}

TEST_CASE_FIXTURE(BootstrapFixture, "a child that cannot take an option is logged and closed") {
    const auto accepted = Promise<std::shared_ptr<Channel>>::unbound();
    bootstrap.childOption(option::kBacklog, 1).handler([&](Channel& listener) {
        listener.pipeline().addLast<Probe>(children, "", "", [&](auto& ctx, Message&& message) {
            const auto child = message.as<std::shared_ptr<Channel>>();
            ctx.fireChannelRead(std::move(message));
            accepted.trySuccess(child);
        });
    });
    const Peer client{bind()};
    CHECK_FALSE(resultOf(accepted.future())->isOpen());
    CHECK(log.count("closed the accepted channel") == 1);
    CHECK(log.count("cannot set option::kBacklog") == 1);
    settle(groups.boss.next());
    CHECK(children.lines().empty());
}

TEST_CASE_FIXTURE(BootstrapFixture, "a child that no worker will take is logged and closed") {
    const SocketAddress address = bind();
    resultOf(groups.workers.shutdownGracefully(0s));
    CHECK(Peer{address}.receiveAll().empty());
    settle(groups.boss.next());
    CHECK_MESSAGE(log.count("has shut down") == 1,
                  "a registration with no promise logs its failure");
}

TEST_SUITE_END();

TEST_CASE_FIXTURE(BootstrapFixture, "a busy port fails the future and closes the channel") {
    const SocketAddress busy = bind();
    const ChannelFuture second = bootstrap.bind(busy);
    CHECK(errorFrom([&] { resultOf(second); }) ==
          "system_error: bind " + busy.toString() + ": Address already in use");
    CHECK(outcomeOf(second.channel()->closeFuture()) == "success");
}

TEST_CASE_FIXTURE(BootstrapFixture, "a bootstrap that lacks a setting says which it needs") {
    const ServerBootstrap bare{groups.boss};
    CHECK(
        contains(errorFrom([&] { bare.bind(loopback()); }), "channel<Kind>() and childHandler()"));
}

}  // namespace
}  // namespace eddy::testing
