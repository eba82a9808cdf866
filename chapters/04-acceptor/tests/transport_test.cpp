#include <thread>

#include <eddy/detail/transport.hpp>

#include "fake_transport.hpp"
#include "hand_executor.hpp"

namespace eddy::testing {
namespace {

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

TEST_CASE_FIXTURE(TransportFixture, "a listener that binds as it registers turns active once") {
    transport->then = [this](const std::string& step) {
        if (step == "onRegistered") {
            transport->bind(loopback(), {});
        }
    };
    transport->registerChannel(*executor);
    CHECK(after(0s) == Lines{"doRegister", "onRegistering", "onRegistered", "onActive"});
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

TEST_CASE_FIXTURE(TransportFixture, "whoever hears of a registration finds it done") {
    transport->then = [this](const std::string& step) {
        CHECK_MESSAGE((transport->isRegistered() && transport->loop() == executor.get()), step);
    };
    transport->registerChannel(*executor);
    CHECK(events.take().size() == 3);
}

TEST_CASE_FIXTURE(TransportFixture, "a channel that closes as it registers is never active") {
    transport->connectFromBirth();
    transport->then = [this](const std::string&) { transport->close(); };
    transport->registerChannel(*executor);
    const Lines steps = after(0s);
    CHECK(std::ranges::count(steps, "onActive") + std::ranges::count(steps, "onInactive") == 0);
    CHECK(steps.back() == "onUnregistered");
}

TEST_CASE_FIXTURE(TransportFixture,
                  "a channel changes threads once, and lives though its maker lets go") {
    events.nameThreads();
    transport->connectFromBirth();
    NioEventLoopGroup workers{1, {.name = "worker"}};
    Hold hold{workers.at(0)};
    transport->registerChannel(workers.at(0));
    CHECK(transport->loop() == &workers.at(0));
    transport.reset();
    hold.release();
    settle(workers.at(0));
    CHECK(events.take() == Lines{"worker-0 doRegister", "worker-0 onRegistering",
                                 "worker-0 onRegistered", "worker-0 onActive"});
}

TEST_CASE_FIXTURE(TransportFixture,
                  "a channel that a full loop refuses is closed, and nothing is thrown") {
    NioEventLoopGroup workers{1, {.maxPendingTasks = 16}};
    Hold hold{workers.at(0)};
    for (int i = 0; i < 16; ++i) {
        workers.at(0).execute([] {});
    }
    transport->registerChannel(workers.at(0), watched("promise"));
    hold.release();
    CHECK(events.take() == Lines{"doClose", "failAll", "promise RejectedExecutionException"});
    CHECK(transport->writesFailedWith == "RejectedExecutionException");
    CHECK_FALSE(transport->isOpen());
}

TEST_CASE_FIXTURE(
    TransportFixture,
    "a loop that begins to shut down while a channel is on its way does not take it") {
    std::thread{[this] { transport->registerChannel(*executor, watched("promise")); }}.join();
    executor->beginShutdown();
    CHECK(after(0s) == Lines{"doClose", "failAll", "promise RejectedExecutionException"});
}

TEST_CASE_FIXTURE(TransportFixture, "a channel keeps its loop's object alive") {
    registerQuietly();
    const std::weak_ptr<HandExecutor> loop = std::exchange(executor, nullptr);
    CHECK_FALSE(loop.expired());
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

TEST_CASE_FIXTURE(TransportFixture,
                  "the last events come even if every owner has let the channel go") {
    transport->connectFromBirth();
    registerQuietly();
    transport->close();
    events.take();
    const std::weak_ptr<FakeTransport> weak = std::exchange(transport, nullptr);
    REQUIRE_FALSE_MESSAGE(weak.expired(), "the task for its last events would use freed memory");
    CHECK(after(0s) == Lines{"onInactive", "onUnregistered"});
    CHECK_MESSAGE(weak.expired(), "and then nothing holds it");
}

TEST_CASE_FIXTURE(TransportFixture, "the last events come even if the loop's queue is full") {
    NioEventLoopGroup workers{1, {.maxPendingTasks = 16}};
    runOn(workers.at(0), [&] {
        transport->registerChannel(workers.at(0));
        for (int i = 0; i < 16; ++i) {
            workers.at(0).execute([] {});
        }
        transport->close();
    });
    events.await("onUnregistered");
}

TEST_CASE_FIXTURE(TransportFixture,
                  "whoever learns of a close finds it closed, and may close again") {
    transport->connectFromBirth();
    registerQuietly();
    transport->then = [this](const std::string& step) {
        CHECK_MESSAGE((!transport->isOpen() && transport->closeFuture().isSuccess()), step);
        CHECK_MESSAGE(transport->isRegistered() == (step != "onUnregistered"), step);
        transport->close();
    };
    transport->close();
    CHECK(after(0s) == Lines{"doClose", "failAll", "onInactive", "onUnregistered"});
    transport->close(watched("long after"));
    CHECK(events.take() == Lines{"long after success"});
}

TEST_CASE_FIXTURE(TransportFixture,
                  "the writes fail with the cause of the close, and the promise succeeds") {
    registerQuietly();
    transport->close(watched("promise"), std::make_exception_ptr(Boom{}));
    CHECK(transport->writesFailedWith == "Boom");
    CHECK(events.count("promise success") == 1);
    executor->pass();  // or the last task and the transport would keep each other
}

TEST_CASE_FIXTURE(TransportFixture, "a close resets only if it has a cause, or would cut a reply") {
    registerQuietly();
    bool mustReset = true;
    std::exception_ptr cause;
    SUBCASE("it has a cause") {
        cause = std::make_exception_ptr(Boom{});
    }
    SUBCASE("a write is unsent") {
        transport->unsent = true;
    }
    SUBCASE("a reply is owed") {
        ++transport->owedReplies();
    }
    SUBCASE("none of those, until it has closed") {
        mustReset = false;
    }
    transport->close({}, cause);
    transport->close({}, std::make_exception_ptr(Boom{}));
    CHECK(transport->resets == mustReset);
    CHECK(transport->wasCut() == mustReset);
    executor->pass();
}

TEST_CASE_FIXTURE(TransportFixture,
                  "the close future belongs to the loop, whenever it was asked for") {
    NioEventLoopGroup workers{1};
    SUBCASE("before the registration") {
        transport->closeFuture();
    }
    SUBCASE("after it") {}
    transport->registerChannel(workers.at(0));
    const Future<void> closed = transport->closeFuture();
    runOn(workers.at(0), [this] { transport->close(); });
    const auto onLoop = closed.then([&workers] { return workers.at(0).inEventLoop(); });
    CHECK(resultOf(onLoop));
}

TEST_CASE_FIXTURE(TransportFixture, "a loop's shutdown waits for a close that finishes later") {
    NioEventLoopGroup workers{1};
    NioEventLoop& loop = workers.at(0);
    transport->closesLater = true;
    transport->registerChannel(loop);
    runOn(loop, [this] { transport->close(); });
    loop.shutdownGracefully(0s, 600s);
    REQUIRE_MESSAGE(errorFrom([&loop] { settle(loop); }) == "no error", "the loop has ended");
    runOn(loop, [this] { transport->finishClosing(); });
    CHECK(outcomeOf(loop.terminationFuture()) == "success");
    CHECK(events.count("onUnregistered") == 1);
}

TEST_SUITE_END();

}  // namespace
}  // namespace eddy::testing
