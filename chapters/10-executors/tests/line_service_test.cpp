#include "line_service.hpp"

#include "served.hpp"

namespace eddy::testing {
namespace {

struct ServiceFixture {
    DefaultEventExecutorGroup blocking{1};
    Served<NioServerSocketChannel> served{
        [this](Channel& child) { ch10::addLineService(child, blocking); }};
};

TEST_CASE_FIXTURE(ServiceFixture, "replies keep their order, up to the end of the stream") {
    served.peer.send("a\nsleep 1\nb\r\nsleep 0\r\nsleep x\n");
    served.peer.shutdownOutput();
    CHECK(served.peer.receiveAll() == "a\nok\nb\r\nok\nsleep x\n");
}

TEST_CASE_FIXTURE(ServiceFixture,
                  "a sleeping client delays no neighbour, even on the same executor") {
    served.arrive("sleep 60000\n");
    CHECK(Peer{served.server.address()}.roundTrip("ping\n") == "ping\n");
    CHECK_FALSE(served.peer.hasInputWithin(0s));
}

TEST_CASE_FIXTURE(ServiceFixture, "a request past a limit gets an error in its turn") {
    served.peer.send("sleep 99999999999999999999\n" + std::string(70'000, 'x') + "\nnext\n");
    CHECK(served.peer.receiveLine() == "error: the longest sleep is 60000 ms\n");
    CHECK(served.peer.receiveLine() == "error: the longest line is 65536 bytes\n");
    CHECK(served.peer.receiveLine() == "next\n");
}

}  // namespace
}  // namespace eddy::testing
