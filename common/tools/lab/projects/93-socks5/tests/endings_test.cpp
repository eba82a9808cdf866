#include "socks.hpp"

namespace eddy::judge {
namespace {

struct Endings : Proxy {
    void expectHalfClosure(Talk& first, Talk& second) {
        first.send("all that I have");
        first.endOutput();
        second.expect("all that I have");
        second.expectEnd();
        server.expectRest();
        pass(second, first, "and the answer");
        second.endOutput();
        first.expectEnd();
        server.expectDescriptorsBackTo(before);
    }

    void expectEndAfterBacklog(Talk& sender, Talk& receiver) {
        const std::size_t sent = overfill(sender, receiver);
        sender.endOutput();
        server.expectRest();
        expectPattern(receiver, sent);
        receiver.expectEnd();
    }

    void expectResetPassedOn(Talk& from, Talk& to) {
        pass(from, to, "the first half of");
        from.reset();
        to.expectReset();
        server.expectDescriptorsBackTo(before);
        bystanders->expectBothWays();
    }

    std::size_t before = warmUp();
};

}  // namespace

TEST_SUITE("endings") {
    TEST_CASE_FIXTURE(Endings, "a client that has ended its stream still hears its target") {
        Tunnel tunnel = open();
        expectHalfClosure(tunnel.client, tunnel.target);
    }

    TEST_CASE_FIXTURE(Endings, "a target that has ended its stream still hears its client") {
        Tunnel tunnel = open();
        expectHalfClosure(tunnel.target, tunnel.client);
    }

    TEST_CASE_FIXTURE(Endings, "an end follows the last byte, even when both streams have ended") {
        Tunnel tunnel = open();
        expectEndAfterBacklog(tunnel.client, tunnel.target);
        expectEndAfterBacklog(tunnel.target, tunnel.client);
    }

    TEST_CASE_FIXTURE(Proxy, "a client may end its stream during the connect") {
        SlowTarget slow;
        Talk client = greeted();
        client.send(slow.request() + "question");
        client.endOutput();
        server.settle();
        Talk target = slow.admit(server);
        target.expect("question");
        target.expectEnd();
        expectReply(client, 0);
        pass(target, client, "answer");
    }

    TEST_CASE_FIXTURE(Endings, "a client's reset reaches its target as a reset") {
        Tunnel tunnel = open();
        expectResetPassedOn(tunnel.client, tunnel.target);
    }

    TEST_CASE_FIXTURE(Endings, "a target's reset reaches its client as a reset") {
        Tunnel tunnel = open();
        expectResetPassedOn(tunnel.target, tunnel.client);
    }

    TEST_CASE_FIXTURE(Endings, "after the client's end, a target's reset is still a reset") {
        Tunnel tunnel = open();
        tunnel.client.endOutput();
        tunnel.target.expectEnd();
        expectResetPassedOn(tunnel.target, tunnel.client);
    }

    TEST_CASE_FIXTURE(Endings, "a client that resets during the connect leaves no tunnel behind") {
        SlowTarget slow;
        Talk client = greeted();
        client.send(slow.request());
        server.settle();
        client.reset();
        std::optional<Talk> target;
        if (server.descriptors() > before) {  // or else the proxy has given up the connect
            target = slow.admit(server);
        }
        server.expectDescriptorsBackTo(before);
    }

    TEST_CASE_FIXTURE(Endings, "a reset by the end that did not read frees the whole tunnel") {
        Tunnel tunnel = open();
        flood(tunnel.client);
        tunnel.target.reset();
        server.expectDescriptorsBackTo(before);
        bystanders->expectBothWays();
    }
}

}  // namespace eddy::judge
