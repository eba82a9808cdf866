#pragma once

#include <functional>

#include <eddy/detail/dispatch.hpp>
#include <eddy/detail/selector.hpp>

#include "testing/test.hpp"

namespace eddy::testing {

/// An attachment with a connection of its own. It notes each call, and then runs `then`.
struct Spy final : Selectable {
    Spy(std::string label, Journal& journal) : name{std::move(label)}, calls{&journal} {}

    void onConnectable() override { note("connect"); }
    void onWritable() override { note("write"); }
    void onReadable() override { note("read"); }
    void closeNow() override {
        calls->add(name + " close");
        key.cancel();
        connection.ours.close();
        whenClosed();
    }

    void note(const std::string& call) const {
        calls->add(name + " " + call);
        then(call);
    }

    std::string name;
    Journal* calls;
    Connection connection = Connection::open();
    SelectionKey key;
    std::function<void()> whenClosed = [] {};
    std::function<void(const std::string& call)> then = [](const std::string& /*call*/) {};
};

/// A selector that the test drives by hand.
struct SelectorFixture {
    std::shared_ptr<Spy> add(std::string name, Ops interest) {
        auto spy = std::make_shared<Spy>(std::move(name), calls);
        spy->key = selector.registerKey(spy->connection.ours.fd(), spy);
        spy->key.setInterestOps(interest);
        return spy;
    }

    /// One select that does not wait, and its dispatch. Returns the calls that it made.
    Lines pass() {
        selector.select(0s);
        dispatchSelectedKeys(selector);
        selector.releaseCancelled();
        return calls.take();
    }

    /// One select that does not wait. Returns each key that it found, and what is ready there.
    Lines ready() {
        selector.select(0s);
        Lines found;
        for (const auto& [key, readyOps] : selector.selectedKeys()) {
            found.push_back(dynamic_cast<Spy&>(key.attachment()).name + " " + toString(readyOps));
        }
        return found;
    }

    /// How many events the kernel has for the selector, wanted or not.
    std::size_t kernelEvents() { return selector.epoll().wait(0s).list.size(); }

    Journal calls;
    Selector selector;
};

}  // namespace eddy::testing
