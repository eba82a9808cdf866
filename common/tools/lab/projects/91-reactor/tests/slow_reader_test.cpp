#include "echo.hpp"

namespace eddy::judge {

TEST_SUITE("slow-reader") {
    TEST_CASE_FIXTURE(OneServed,
                      "a client that does not read is stopped, and later gets every byte") {
        Talk client{server};
        const std::size_t sent = flood(client);
        echoName(bystander);
        expectPattern(client, sent);
        echo(client, "and it goes on");
    }

    TEST_CASE_FIXTURE(OneServed, "clients that do not read hold nobody else up") {
        Talk first{server, "slow client 1"};
        Talk second{server, "slow client 2"};
        flood(first);
        const std::size_t sent = flood(second);
        echoName(bystander);
        expectNewcomerServed(server);
        expectPattern(second, sent);
    }

    TEST_CASE_FIXTURE(OneServed, "the server rests while a client does not read") {
        Talk client{server};
        flood(client);
        server.expectRest();
        echoName(bystander);
    }

    TEST_CASE_FIXTURE(
        OneServed, "a client that has caught up lets the server rest, and can be stopped again") {
        Talk client{server};
        expectPattern(client, flood(client));
        server.expectRest();
        flood(client);
        echoName(bystander);
    }
}

}  // namespace eddy::judge
