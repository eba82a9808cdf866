#include "echo.hpp"

namespace eddy::judge {

TEST_SUITE("echo") {
    TEST_CASE("bytes come back at once, with or without a line's end") {
        Server server;
        Talk client{server};
        echo(client, "hello\n");
        echo(client, "x");
        echo(client, "two\nlines, and half");
    }

    TEST_CASE("a byte may have any value") {
        Server server;
        Talk client{server};
        echo(client, std::string(3, '\0'));
        echo(client, pattern(4000));
    }

    TEST_CASE("a long stream comes back whole and in order") {
        Server server;
        Talk client{server};
        stream(client, client, 16 * kMiB);
    }

    TEST_CASE("clients are served in any order, and each gets its own bytes") {
        Server server;
        Talk silent{server, "the silent client"};
        Talk first{server, "client 1"};
        Talk second{server, "client 2"};
        echoName(second);
        first.send("one");
        second.send("two");
        second.expect("two");
        first.expect("one");
        echoName(silent);
    }

    TEST_CASE("the server goes on when its clients have left") {
        Server server;
        for (int i = 0; i < 5; ++i) {
            Talk client{server, "client " + std::to_string(i + 1)};
            echoName(client);
            client.close();
        }
    }
}

}  // namespace eddy::judge
