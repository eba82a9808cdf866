#pragma once

#include <eddy/detail/transport.hpp>

#include "hand_executor.hpp"
#include "loop_fixture.hpp"
#include "testing/test.hpp"

namespace eddy::testing {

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
        closing = true;
        whenClosed = std::move(done);
        if (!closesLater) {
            finishClosing();
        }
    }
    void finishClosing() { std::exchange(whenClosed, {})(); }
    void updateReading() override {}
    void resetOnClose() noexcept override { resets = !closing; }
    bool hasUnsent() const noexcept override { return unsent; }
    Writer& writer() noexcept override { return *this; }

    std::shared_ptr<void> keepAlive() override { return shared_from_this(); }
    void onRegistering() override { note("onRegistering"); }
    void onRegistered() override { note("onRegistered"); }
    void onActive() override { note("onActive"); }
    void failAll(const std::exception_ptr& cause) override {
        writesFailedWith = kindOf(cause);
        note("failAll");
    }
    void onInactive() override { note("onInactive"); }
    void onUnregistered() override { note("onUnregistered"); }

    void note(const std::string& step) const {
        steps->add(step);
        then(step);
    }

    Journal* steps;
    std::function<void(const std::string& step)> then = [](const std::string& /*step*/) {};
    std::string writesFailedWith;
    bool unsent = false;
    /// Whether it was told to reset in time, before its socket was closed.
    bool resets = false;
    bool failToRegister = false;
    bool closesLater = false;
    bool closing = false;
    Task whenClosed;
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

    std::shared_ptr<FakeTransport> transport = std::make_unique<FakeTransport>(events);
};

}  // namespace eddy::testing
