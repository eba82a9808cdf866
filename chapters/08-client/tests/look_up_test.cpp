#include "client_fixture.hpp"

namespace eddy::testing {
namespace {

FakeNames::LookUp always(Lines hosts) {
    return [hosts = std::move(hosts)](const std::string& /*name*/) { return hosts; };
}

TEST_SUITE_BEGIN("addresses");

TEST_CASE_FIXTURE(ClientFixture, "addresses are tried in turn, until one answers") {
    const FakeNames names{always({"::1", "127.0.0.1", "127.0.0.1"})};
    CHECK(outcomeOf(bootstrap.connect("localhost", target.port())) == "success");
    settle(*loop);
    CHECK(events.take() == Lines{"P connect [::1]:" + std::to_string(target.port()),
                                 "P connect " + target.toString(), "P channelActive"});
}

TEST_CASE_FIXTURE(ClientFixture, "if no address answers, the future has the last one's failure") {
    const ClosedPort closed;
    const FakeNames names{always({"::1", "127.0.0.1"})};
    CHECK(contains(
        errorFrom([&] { resultOf(bootstrap.connect("localhost", closed.address().port())); }),
        closed.address().toString() + ": Connection refused"));
}

TEST_CASE_FIXTURE(ClientFixture, "each address gets an equal part of the time that is left") {
    const BlackHole hole;
    const FakeNames names{always({"127.0.0.1", "127.0.0.1", "127.0.0.1"})};
    const ChannelFuture connecting = bootstrap.connect("silent.test", hole.address().port());
    events.await("P connect");
    for (std::size_t tried = 1; tried <= 3; ++tried) {
        advance(10s - 1ns);
        CHECK(events.count("P connect") == tried);
        CHECK(stateOf(connecting) == "pending");
        advance(1ns);
    }
    CHECK(stateOf(connecting) == "ConnectTimeoutException");
}

TEST_SUITE_END();

TEST_CASE_FIXTURE(ClientFixture, "an unknown name fails the connect, and is named") {
    CHECK(contains(errorFrom([&] { resultOf(bootstrap.connect("nowhere.invalid", 1)); }),
                   "UnknownHostException: cannot resolve \"nowhere.invalid\""));
}

TEST_CASE_FIXTURE(ClientFixture, "a look-up that hangs stalls neither the loop nor the time-out") {
    std::promise<void> release;
    const auto asked = Promise<void>::unbound();
    const FakeNames names{[asked, released = release.get_future().share()](const std::string&) {
        asked.trySuccess();
        released.wait_for(kPatience);
        return Lines{};
    }};
    const ChannelFuture connecting = bootstrap.connect("slow.test", target.port());
    resultOf(asked.future());
    CHECK(outcomeOf(bootstrap.connect(target)) == "success");
    advance(30s);
    CHECK(stateOf(connecting) == "ConnectTimeoutException");
}

}  // namespace
}  // namespace eddy::testing
