#include <csignal>

#include "echo.hpp"

namespace eddy::judge {

TEST_SUITE("stop") {
    TEST_CASE("SIGTERM stops the server, and each idle client sees an orderly end") {
        Server server;
        std::vector<Talk> crowd = crowdOf(server, 3, echoName);
        server.expectCleanStopOn(SIGTERM);
        for (Talk& client : crowd) {
            client.expectEnd();
        }
    }

    TEST_CASE("SIGINT stops the server, even just after its first line") {
        Server server;
        server.expectCleanStopOn(SIGINT);
    }

    TEST_CASE("a client that does not read cannot keep the server from stopping") {
        Server server;
        Talk client{server};
        flood(client);
        server.expectCleanStopOn(SIGTERM);
    }

    TEST_CASE_FIXTURE(OneServed, "a new server can have the port of one that has just stopped") {
        server.expectCleanStopOn(SIGTERM);
        bystander.close();
        Server next{server.address().port()};
        expectNewcomerServed(next);
    }

    TEST_CASE_FIXTURE(OneServed, "a server whose port is taken says so, and fails") {
        const support::Process second{serverCommand(server.address().port())};
        server.note("a second server is started on the same port");
        const std::optional<int> status = second.wait(kLongestWait);
        if (status != 1 || !second.output().empty() || second.errors().empty()) {
            server.fail("the second exits with status 1, and prints only to standard error",
                        (status ? "its status was " + std::to_string(*status) : "it ran on") +
                            "; standard output has " + shown(second.output()) +
                            ", and standard error has " + shown(second.errors()));
        }
    }
}

}  // namespace eddy::judge
