#include "socks.hpp"

namespace eddy::judge {
namespace {

struct Refusals : Proxy {
    void expectRefusal(const std::string& asked, std::uint8_t code) {
        Talk client = greeted();
        client.send(asked);
        expectReply(client, code);
        client.expectClosed();
    }
};

}  // namespace

TEST_SUITE("refusals") {
    TEST_CASE_FIXTURE(Refusals, "a port where nobody listens gets 05, and costs no descriptor") {
        const support::ClosedPort closed;
        const std::size_t before = warmUp();
        expectRefusal(request(ipv4Loopback(), closed.address().port()), 5);
        server.expectDescriptorsBackTo(before);
        bystanders->expectBothWays();
    }

    TEST_CASE_FIXTURE(Refusals, "a command other than CONNECT gets 07") {
        expectRefusal(request(ipv4Loopback(), listener.port(), 2), 7);
        expectRefusal(request(ipv4Loopback(), listener.port(), 3), 7);
        expectRefusal(request(bytes({3, 200}) + std::string(200, 'x'), listener.port(), 2), 7);
    }

    TEST_CASE_FIXTURE(Refusals, "an unknown type of host gets 08") {
        expectRefusal(request(bytes({2, 127, 0, 0, 1}), listener.port()), 8);
    }

    TEST_CASE_FIXTURE(Refusals, "a request of another version gets 01") {
        expectRefusal(bytes({4}) + listener.request().substr(1), 1);
    }

    TEST_CASE_FIXTURE(Proxy, "a connect that is under way has no reply yet, and holds nobody up") {
        const SlowTarget slow;
        std::vector<Talk> waiting = crowdOf(server, 40, greet);
        for (Talk& client : waiting) {
            client.send(slow.request());
        }
        waiting.front().expectSilence();
        open().expectBothWays();
    }
}

}  // namespace eddy::judge
