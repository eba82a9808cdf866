#pragma once

#include <doctest/doctest.h>

#include "bulk.hpp"

namespace eddy::judge {

inline void echo(Talk& client, std::string_view bytes) {
    client.send(bytes);
    client.expect(bytes);
}

/// Each client has other bytes, so that one cannot pass with another's echo.
inline void echoName(Talk& client) {
    echo(client, "I am " + client.name());
}

inline void expectNewcomerServed(Server& server) {
    Talk newcomer{server, "a new client"};
    echoName(newcomer);
}

/// Whatever the server opens for its first client, it has by now.
struct OneServed {
    OneServed() { echoName(bystander); }

    Server server;
    Talk bystander{server, "the bystander"};
};

}  // namespace eddy::judge
