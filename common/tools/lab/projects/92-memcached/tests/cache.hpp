#pragma once

#include <doctest/doctest.h>

#include "bulk.hpp"

namespace eddy::judge {

/// Such as "set k 0 0 2\r\nhi\r\n", from "set k 0 0" and "hi". `more` ends the first line.
inline std::string storing(const std::string& start, const std::string& value,
                           const std::string& more = "") {
    return start + " " + std::to_string(value.size()) + more + "\r\n" + value + "\r\n";
}

/// One item, as `get` returns it.
inline std::string item(const std::string& key, const std::string& value, unsigned flags = 0) {
    return storing("VALUE " + key + " " + std::to_string(flags), value);
}

inline void ask(Talk& client, const std::string& request, const std::string& reply) {
    client.send(request);
    client.expect(reply);
}

inline void expectMiss(Talk& client) {
    ask(client, "get absent\r\n", "END\r\n");
}

/// A server that holds nothing, and one client.
struct Cache {
    void ask(const std::string& request, const std::string& reply) {
        judge::ask(client, request, reply);
    }

    void set(const std::string& key, const std::string& value) {
        ask(storing("set " + key + " 0 0", value), "STORED\r\n");
    }

    void expectValue(const std::string& key, const std::string& value, unsigned flags = 0) {
        ask("get " + key + "\r\n", item(key, value, flags) + "END\r\n");
    }

    void expectNo(const std::string& key) { ask("get " + key + "\r\n", "END\r\n"); }

    /// The reply must be one line that starts with `kind`, a space and any words.
    void expectError(const std::string& request, const std::string& kind = "CLIENT_ERROR") {
        client.send(request);
        const std::string wanted = shown(kind + " ...\r\n");
        const std::string line = client.receiveLine(wanted);
        if (!line.starts_with(kind + " ") || !line.ends_with("\r\n")) {
            server.fail("the client receives " + wanted, "it received " + shown(line));
        }
    }

    Server server;
    Talk client{server};
};

}  // namespace eddy::judge
