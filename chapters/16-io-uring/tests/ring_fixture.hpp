#pragma once

#include <deque>

#include <eddy/uring.hpp>

#include "scripted_ring.hpp"
#include "served.hpp"

namespace eddy::testing {

/// A proactor on a scripted ring, with no thread.
struct ProactorRig {
    /// Each `prepare` is followed by the completions that the test has scripted so far.
    void pass() {
        proactor.prepare();
        proactor.dispatch(ring.submit(Duration::zero()));
        isBusy = proactor.prepare();
    }

    Proactor proactor{std::make_unique<ScriptedRing>()};
    ScriptedRing& ring = static_cast<ScriptedRing&>(proactor.ring());
    bool isBusy = false;
};

/// A real loop on a scripted ring and a manual clock.
struct RingRig : ProbeFixture {
    RingRig() = default;
    RingRig(const RingRig&) = delete;
    RingRig& operator=(const RingRig&) = delete;
    ~RingRig() { stop(); }

    /// Runs `script` as a task, and then lets the loop do all that follows from it. Whatever the
    /// script has the ring complete comes in one pass. Returns what the probes have heard.
    Lines play(const std::function<void()>& script) {
        runOn(loop, script);
        constexpr std::size_t kRunaway = 1000;
        std::size_t heard = 0;
        do {
            heard = events.lines().size();
            settle(loop);
            settle(loop);
        } while (events.lines().size() > heard && heard < kRunaway);
        return events.take();
    }

    /// See ScriptedRing::takeRequests.
    Lines requests() {
        return runOn(loop, [this] { return ring.takeRequests(); });
    }

    bool fallsAsleep() const {
        const std::uint64_t last = loop.passCount() + 100;
        waitUntil("the loop slept or span",
                  [&] { return ring.isAsleep() || loop.passCount() > last; });
        return loop.passCount() <= last;
    }

    void stop() {
        ring.giveUp();
        CHECK(loop.shutdownGracefully(0s, 0s).await(kPatience));
        CHECK(ring.complaints() == Lines{});
    }

    std::shared_ptr<ManualClock> clock = std::make_shared<ManualClock>();
    std::unique_ptr<ScriptedRing> untilTheLoopHasIt = std::make_unique<ScriptedRing>(true);
    ScriptedRing& ring = *untilTheLoopHasIt;
    Owned<IoUringEventLoop> owned{EventLoopOptions{.clock = clock}, std::move(untilTheLoopHasIt)};
    IoUringEventLoop& loop = *owned;
};

/// A connection on that loop. Its socket is real, so that its peer sees what is sent and how it
/// ends, but it receives only what the ring brings.
template <typename Kind>
struct RigOf : RingRig {
    explicit RigOf(const std::function<void(Channel&)>& setUp = [](Channel&) {}) {
        const auto last = probe(
            "P",
            "channelRead channelReadComplete userEventTriggered exceptionCaught channelInactive",
            [this](ChannelHandlerContext& ctx, Message&& bytes) { onRead(ctx, std::move(bytes)); });
        last->swallowErrors();
        channel->pipeline().addLast(last);
        setUp(*channel);
        play([this] { channel->unsafe().registerChannel(loop); });
    }
    RigOf(const RigOf&) = delete;
    RigOf& operator=(const RigOf&) = delete;
    ~RigOf() { stop(); }

    /// Writes and flushes, with a promise that notes how it ends.
    void send(const std::string& bytes, const std::string& name) {
        channel->writeAndFlush(bytesOf(bytes), watched(name, *channel));
    }

    Probe::OnRead onRead = [](ChannelHandlerContext&, Message&&) {};
    Connection connection = Connection::open();
    Peer& peer = connection.peer;
    std::shared_ptr<Channel> channel =
        std::make_shared<Kind>(AcceptedSocket{std::move(connection.ours)});
};

using StreamRig = RigOf<IoUringSocketChannel>;

/// A listener on that loop. The connections that it delivers are kept in `children`.
struct ListenerRig : RingRig {
    explicit ListenerRig(bool autoRead = true) {
        const auto keep = [this](ChannelHandlerContext&, Message&& child) {
            children.push_back(std::move(child.as<std::shared_ptr<Channel>>()));
            onChild();
        };
        const auto last = probe("S", "channelRead channelReadComplete exceptionCaught", keep);
        last->swallowErrors();
        listener->pipeline().addLast(last);
        listener->setAutoRead(autoRead);
        play([this] {
            listener->unsafe().registerChannel(loop);
            listener->bind(loopback(), listener->newPromise());
        });
    }
    ListenerRig(const ListenerRig&) = delete;
    ListenerRig& operator=(const ListenerRig&) = delete;
    ~ListenerRig() { stop(); }

    /// For a script: the ring accepts a connection, whose other end is added to `peers`.
    void accept(bool more = true) {
        Connection connection = Connection::open();
        peers.push_back(std::move(connection.peer));
        ring.accept(std::move(connection.ours), more);
    }

    /// For each of `children`, the place of its peer in `peers`.
    std::vector<std::size_t> order() {
        std::vector<std::size_t> places;
        for (const std::shared_ptr<Channel>& child : children) {
            const auto found = std::ranges::find_if(peers, [&child](Peer& peer) {
                return peer.socket().isOpen() &&
                       peer.socket().localAddress() == child->remoteAddress() &&
                       peer.socket().remoteAddress() == child->localAddress();
            });
            places.push_back(static_cast<std::size_t>(found - peers.begin()));
        }
        return places;
    }

    std::function<void()> onChild = [] {};
    std::deque<Peer> peers;
    std::vector<std::shared_ptr<Channel>> children;
    std::shared_ptr<Channel> listener = std::make_shared<IoUringServerSocketChannel>();
};

}  // namespace eddy::testing
