#pragma once

#include <initializer_list>

#include <doctest/doctest.h>

#include "bulk.hpp"
#include "support/dead_ends.hpp"

namespace eddy::judge {

std::string bytes(std::initializer_list<std::uint8_t> values);

/// A request for `port` of `host`, which starts with its type. The command is CONNECT by default.
std::string request(const std::string& host, std::uint16_t port, std::uint8_t command = 1);

/// Hosts as a request has them.
std::string ipv4Loopback();
std::string localhost();

/// Offers the method "no authentication", which must be chosen.
void greet(Talk& client);

/// A whole reply must come, with this code and any address.
void expectReply(Talk& client, std::uint8_t code);

/// What one sends, the other must receive.
void pass(Talk& from, Talk& to, std::string_view text);

/// A listener on loopback, to which the proxy is asked to connect.
class Target {
public:
    Target();

    /// It listens on ::1 too, if this machine has that, since "localhost" may mean either.
    static Target onLocalhost();

    std::uint16_t port() const { return listeners_.front().localAddress().port(); }
    std::string request() const { return judge::request(ipv4Loopback(), port()); }

    /// The connection that the proxy must make.
    Talk accept(Server& server, const std::string& name = "the target");

private:
    std::vector<detail::Socket> listeners_;
};

/// A target to which a connect stays under way, until `admit`.
class SlowTarget {
public:
    std::string request() const { return judge::request(ipv4Loopback(), hole_.address().port()); }

    /// The kernel tries again about once a second, so this may take that long.
    Talk admit(Server& server);

private:
    support::BlackHole hole_;
};

/// Both ends of a connection through the proxy.
struct Tunnel {
    /// `suffix` ends the names of both.
    static Tunnel open(Server& server, Target& target, const std::string& suffix = "");

    void expectBothWays();

    Talk client;
    Talk target;
};

/// A server, and somewhere for it to connect to.
struct Proxy {
    Tunnel open(const std::string& suffix = "") { return Tunnel::open(server, listener, suffix); }

    /// A client whose next step is its request.
    Talk greeted(const std::string& name = "the client");

    /// A reply must tell `client` of success, and the proxy must have connected to `listener`.
    Talk connected(Talk& client) {
        expectReply(client, 0);
        return listener.accept(server);
    }

    /// Has it serve one tunnel, which stays open, and returns how many descriptors it then has.
    std::size_t warmUp();

    Server server;
    Target listener;
    std::optional<Tunnel> bystanders;
};

}  // namespace eddy::judge
