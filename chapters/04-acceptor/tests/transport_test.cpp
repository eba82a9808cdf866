#include <eddy/detail/transport.hpp>

#include "hand_executor.hpp"

namespace eddy::testing {
namespace {

/// A transport with no socket, which is its own owner and writer, and notes every step.
struct FakeTransport final : TransportOwner,
                             Writer,
                             Transport,
                             std::enable_shared_from_this<FakeTransport> {
    explicit FakeTransport(Journal& journal)
        : Transport{static_cast<TransportOwner&>(*this)}, steps{&journal} {}
    void connectFromBirth() { establish({}, {}); }

    void doRegister() override {
        steps->add("doRegister");
        if (failToRegister) {
            throw Boom{};
        }
    }
    void doBind(const SocketAddress& address) override { establish(address, {}); }
    void doClose(Task done) override {
        steps->add("doClose");
        finishClosing = std::move(done);
        if (!closesLater) {
            finishClosing();
        }
    }
    void updateReading() override {}
    Writer& writer() noexcept override { return *this; }

    std::shared_ptr<void> keepAlive() override { return shared_from_this(); }
    void onRegistering() override { steps->add("onRegistering"); }
    void onRegistered() override { steps->add("onRegistered"); }
    void onActive() override { steps->add("onActive"); }
    void failAll(const std::exception_ptr& /*cause*/) override { steps->add("failAll"); }
    void onInactive() override { steps->add("onInactive"); }
    void onUnregistered() override { steps->add("onUnregistered"); }

    Journal* steps;
    bool failToRegister = false;
    bool closesLater = false;
    Task finishClosing;
};

struct TransportFixture : HandFixture {
    Promise<void> watched(const std::string& name) {
        auto promise = Promise<void>::unbound();
        promise.future().addListener(
            [this, name](const Future<void>& done) { events.add(name + " " + stateOf(done)); });
        return promise;
    }

    void registerQuietly() {
        transport->registerChannel(*executor, {});
        events.take();
    }

    std::shared_ptr<FakeTransport> transport = std::make_shared<FakeTransport>(events);
};

TEST_SUITE_BEGIN("register");

TEST_CASE_FIXTURE(TransportFixture, "an accepted channel is registered and then active") {
    transport->connectFromBirth();
    transport->registerChannel(*executor, watched("promise"));
    CHECK(events.take() ==
          Lines{"doRegister", "onRegistering", "promise success", "onRegistered", "onActive"});
    CHECK(transport->isRegistered());
}

TEST_CASE_FIXTURE(TransportFixture, "a listener turns active only in a task after its bind") {
    transport->registerChannel(*executor, {});
    CHECK(events.take() == Lines{"doRegister", "onRegistering", "onRegistered"});
    transport->bind(loopback(), watched("bind"));
    CHECK(events.take() == Lines{"bind success"});
    CHECK(after(0s) == Lines{"onActive"});
}

TEST_CASE_FIXTURE(TransportFixture, "a failed registration closes the socket, with no events") {
    transport->failToRegister = true;
    transport->registerChannel(*executor, watched("promise"));
    CHECK(after(0s) == Lines{"doRegister", "doClose", "failAll", "promise Boom"});
    CHECK(transport->closeFuture().isSuccess());
    CHECK_FALSE(transport->isRegistered());
}

TEST_CASE_FIXTURE(TransportFixture, "a failed registration that has no promise is logged") {
    const LogCapture log;
    transport->failToRegister = true;
    transport->registerChannel(*executor);
    CHECK(log.count("boom") == 1);
}

TEST_CASE_FIXTURE(TransportFixture, "a loop that is shutting down takes no new channel") {
    executor->beginShutdown();
    transport->registerChannel(*executor, watched("promise"));
    CHECK(after(0s) == Lines{"doClose", "failAll", "promise RejectedExecutionException"});
}

TEST_SUITE_END();

TEST_SUITE_BEGIN("close");

TEST_CASE_FIXTURE(TransportFixture, "a close is at once, and its events come in a later task") {
    transport->connectFromBirth();
    registerQuietly();
    transport->closeFuture().addListener([this](const auto&) { events.add("closeFuture"); });
    transport->close(watched("promise"));
    CHECK_FALSE(transport->isOpen());
    CHECK(events.take() == Lines{"doClose", "closeFuture", "promise success", "failAll"});
    CHECK(after(0s) == Lines{"onInactive", "onUnregistered"});
}

TEST_CASE_FIXTURE(TransportFixture, "closing again succeeds, even from inside the first close") {
    transport->connectFromBirth();
    registerQuietly();
    transport->closeFuture().addListener(
        [this](const auto&) { transport->close(watched("again")); });
    transport->close();
    CHECK(after(0s) ==
          Lines{"doClose", "again success", "failAll", "onInactive", "onUnregistered"});
}

TEST_CASE_FIXTURE(TransportFixture, "a close that finishes later fails no write until then") {
    transport->connectFromBirth();
    transport->closesLater = true;
    registerQuietly();
    transport->close(watched("promise"));
    transport->close(watched("again"));
    CHECK_FALSE(transport->isOpen());
    CHECK_MESSAGE(after(0s) == Lines{"doClose"}, "the kernel may still be using the buffers");
    CHECK_FALSE(transport->closeFuture().isDone());
    transport->finishClosing();
    CHECK(after(0s) ==
          Lines{"again success", "promise success", "failAll", "onInactive", "onUnregistered"});
}

TEST_CASE_FIXTURE(TransportFixture, "a channel is told only of the end of what had begun") {
    SUBCASE("never active") {
        registerQuietly();
        transport->close();
        CHECK(after(0s) == Lines{"doClose", "failAll", "onUnregistered"});
    }
    SUBCASE("never registered") {
        transport->close();
        CHECK(after(0s) == Lines{"doClose", "failAll"});
    }
}

TEST_SUITE_END();

TEST_CASE_FIXTURE(TransportFixture, "a closed channel cannot be registered") {
    transport->close();
    events.take();
    transport->registerChannel(*executor, watched("promise"));
    CHECK(after(0s) == Lines{"promise ClosedChannelException"});
}

TEST_CASE_FIXTURE(TransportFixture, "a channel belongs to one loop for life") {
    registerQuietly();
    CHECK_THROWS_AS(transport->registerChannel(*executor, {}), std::logic_error);
}

TEST_CASE_FIXTURE(TransportFixture,
                  "one pause does not undo another, and may outlive its channel") {
    transport->connectFromBirth();
    registerQuietly();
    transport->beginRead();
    ReadPause first = transport->pauseReading();
    ReadPause second = transport->pauseReading();
    first.release();
    CHECK_FALSE(transport->isReading());
    second.release();
    CHECK(transport->isReading());

    first = transport->pauseReading();
    transport.reset();
    CHECK_FALSE(first);
}

}  // namespace
}  // namespace eddy::testing
