#include "race.hpp"

#include <deque>
#include <thread>

#include "hand_executor.hpp"
#include "probe.hpp"

namespace eddy::testing {
namespace {

/// The test plays the network. Each dial is noted by its host, and the stagger is 250 ms.
struct RaceFixture : HandFixture {
    void start(const Lines& hosts) {
        std::vector<SocketAddress> addresses;
        for (const std::string& host : hosts) {
            addresses.push_back(*SocketAddress::parse(host, 80));
        }
        const auto share = std::make_shared<int>();
        dialAlive = share;
        result = ch08::race(*executor, addresses, 250ms, [this, share](const SocketAddress& to) {
            ChannelFuture attempt = dial(to);
            ++*share;  // it must not have been destroyed meanwhile
            return attempt;
        });
    }

    ChannelFuture dial(const SocketAddress& to) {
        CHECK_MESSAGE(executor->inEventLoop(), "only the loop may dial");
        events.add(to.host());
        const ChannelPromise promise{Promise<void>::unbound(),
                                     channels.emplace_back().channel().shared_from_this()};
        promise.setCancellable(true);
        attempts.push_back(promise);
        whenDialled(promise);
        return promise.future();
    }

    /// Like `after`, with time for tasks that queue others.
    Lines wait(Duration step = 0s) {
        clock->advance(step);
        for (int pass = 0; pass < 10; ++pass) {
            executor->pass();
        }
        return events.take();
    }

    bool isWinner(std::size_t index) {
        return result->isSuccess() && result->sync().get() == &channels.at(index).channel() &&
               channels.at(index).channel().isOpen();
    }

    ~RaceFixture() {
        if (result) {
            result->cancel();
        }
        wait();
    }

    const Lines three{"10.0.0.1", "10.0.0.2", "10.0.0.3"};
    std::deque<EmbeddedChannel> channels;
    std::deque<ChannelPromise> attempts;
    std::function<void(const ChannelPromise&)> whenDialled = [](const ChannelPromise& /*promise*/) {
    };
    std::weak_ptr<int> dialAlive;
    std::optional<Future<std::shared_ptr<Channel>>> result;
};

TEST_SUITE_BEGIN("race");

TEST_CASE_FIXTURE(RaceFixture, "each attempt has a head start, and stays in the race after it") {
    start(three);
    CHECK(wait() == Lines{"10.0.0.1"});
    CHECK(wait(250ms - 1ns).empty());
    CHECK(wait(1ns) == Lines{"10.0.0.2"});
    CHECK(wait(250ms) == Lines{"10.0.0.3"});
    CHECK(wait(1h).empty());
    attempts[0].trySuccess();
    wait();
    CHECK(isWinner(0));
}

TEST_CASE_FIXTURE(RaceFixture,
                  "the families take turns, from the first address's, each in its own order") {
    whenDialled = [](const ChannelPromise& promise) { promise.tryFailure(Boom{}); };
    start({"::1", "::2", "::3", "::4", "10.0.0.1", "10.0.0.2"});
    CHECK(wait() == Lines{"::1", "10.0.0.1", "::2", "10.0.0.2", "::3", "::4"});
    start({"10.0.0.1", "::1", "::2"});
    CHECK(wait() == Lines{"10.0.0.1", "::1", "::2"});
}

TEST_CASE_FIXTURE(RaceFixture, "a failure starts the next at once, with a whole head start") {
    start(three);
    wait();
    wait(200ms);
    attempts[0].tryFailure(Boom{});
    CHECK(wait() == Lines{"10.0.0.2"});
    CHECK(wait(249ms).empty());
    CHECK(wait(1ms) == Lines{"10.0.0.3"});
}

TEST_CASE_FIXTURE(RaceFixture, "a win cancels the others, and starts no more") {
    start(three);
    wait();
    wait(250ms);
    attempts[1].trySuccess();
    CHECK(wait().empty());
    CHECK(isWinner(1));
    CHECK(attempts[0].future().isCancelled());
    CHECK(wait(1h).empty());
}

TEST_CASE_FIXTURE(RaceFixture, "a runner-up that has connected too is closed") {
    start(three);
    wait();
    wait(250ms);
    attempts[0].setCancellable(false);
    attempts[1].trySuccess();
    wait();
    attempts[0].trySuccess();
    wait();
    CHECK(isWinner(1));
    CHECK_FALSE(channels[0].channel().isOpen());
}

TEST_CASE_FIXTURE(RaceFixture,
                  "it fails when the last attempt has, with the first address's cause") {
    start(three);
    wait();
    wait(250ms);
    wait(250ms);
    attempts[2].tryFailure(std::runtime_error{"third"});
    attempts[0].tryFailure(Boom{});
    wait();
    CHECK(stateOf(*result) == "pending");
    attempts[1].tryFailure(std::runtime_error{"second"});
    wait();
    CHECK(stateOf(*result) == "Boom");
}

TEST_CASE_FIXTURE(RaceFixture, "a dial may throw, or have finished when it returns") {
    whenDialled = [this](const ChannelPromise& promise) {
        if (attempts.size() == 1) {
            throw Boom{};
        }
        promise.trySuccess();
    };
    start(three);
    CHECK(wait() == Lines{"10.0.0.1", "10.0.0.2"});
    CHECK(isWinner(1));
    CHECK(wait(1h).empty());
}

TEST_CASE_FIXTURE(RaceFixture, "an attempt may win while the next is being dialled") {
    start(three);
    wait();
    whenDialled = [this](const ChannelPromise& /*second*/) { attempts[0].trySuccess(); };
    wait(250ms);
    CHECK(isWinner(0));
    CHECK(stateOf(attempts.at(1).future()) == "CancellationException");
}

TEST_CASE_FIXTURE(RaceFixture, "an attempt may end on another thread") {
    start(three);
    wait();
    std::thread{[this] { attempts[0].tryFailure(Boom{}); }}.join();
    CHECK(wait() == Lines{"10.0.0.2"});
}

TEST_CASE_FIXTURE(RaceFixture,
                  "a cancellation ends every attempt, even one that has just connected") {
    start(three);
    wait();
    wait(250ms);
    std::thread{[this] { CHECK(result->cancel()); }}.join();
    attempts[1].trySuccess();
    CHECK(wait(1h).empty());
    CHECK(attempts[0].future().isCancelled());
    CHECK((attempts[1].future().isCancelled() || !channels[1].channel().isOpen()));
}

TEST_CASE_FIXTURE(RaceFixture,
                  "it goes on though its future is dropped, and keeps nothing afterwards") {
    start(three);
    result.reset();
    wait();
    CHECK(wait(250ms) == Lines{"10.0.0.2"});
    attempts[0].trySuccess();
    wait();
    CHECK(dialAlive.expired());
}

TEST_CASE_FIXTURE(RaceFixture, "a race with no address is a mistake") {
    CHECK_THROWS_AS(start({}), std::invalid_argument);
}

TEST_SUITE_END();

}  // namespace
}  // namespace eddy::testing
