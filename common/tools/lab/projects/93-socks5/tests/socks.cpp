#include "socks.hpp"

#include <algorithm>

namespace eddy::judge {
namespace {

/// From a reply's first five bytes, its whole length. It is 0 if the host is of no known type.
std::size_t replyLength(const std::string& start) {
    constexpr std::size_t kWithoutHost = 6;
    switch (start[3]) {
    case 1:
        return kWithoutHost + 4;
    case 3:
        return kWithoutHost + 1 + static_cast<unsigned char>(start[4]);
    case 4:
        return kWithoutHost + 16;
    default:
        return 0;
    }
}

}  // namespace

std::string bytes(std::initializer_list<std::uint8_t> values) {
    return {values.begin(), values.end()};
}

std::string request(const std::string& host, std::uint16_t port, std::uint8_t command) {
    return bytes({5, command, 0}) + host +
           bytes({static_cast<std::uint8_t>(port / 256), static_cast<std::uint8_t>(port % 256)});
}

std::string ipv4Loopback() {
    return bytes({1, 127, 0, 0, 1});
}

std::string localhost() {
    return bytes({3, 9}) + "localhost";
}

void greet(Talk& client) {
    client.send(bytes({5, 1, 0}));
    client.expect(bytes({5, 0}));
}

void expectReply(Talk& client, std::uint8_t code) {
    const std::string head = bytes({5, code, 0});
    const std::string wanted = "a reply: " + shown(head) + ", a host and a port";
    const std::string start = client.preview(5, wanted);
    if (!start.starts_with(head) || replyLength(start) == 0) {
        client.server().fail(client.name() + " receives " + wanted,
                             client.name() + " received " + shown(client.peek(kKiB)));
    }
    client.receive(replyLength(start), wanted);
}

void pass(Talk& from, Talk& to, std::string_view text) {
    from.send(text);
    to.expect(text);
}

Target::Target() {
    listeners_.push_back(detail::Socket::listeningOn(support::loopback()));
}

Target Target::onLocalhost() {
    Target target;
    try {
        const SocketAddress twin = SocketAddress::parse("::1", target.port()).value();
        target.listeners_.push_back(detail::Socket::listeningOn(twin));
    } catch (const std::system_error& error) {
        if (error.code() == std::errc::address_in_use) {
            return onLocalhost();
        }
    }
    return target;
}

Talk Target::accept(Server& server, const std::string& name) {
    std::optional<detail::AcceptedSocket> accepted;
    const auto acceptsOn = [&](detail::Socket& listener) {
        accepted = listener.accept();
        return accepted.has_value();
    };
    if (!server.comesTo([&] { return std::ranges::any_of(listeners_, acceptsOn); })) {
        server.fail("the proxy connects to port " + std::to_string(port()), "it did not");
    }
    server.note(name + " accepts the proxy's connection");
    return Talk{server, name, std::move(accepted->socket)};
}

Talk SlowTarget::admit(Server& server) {
    server.note("the target, whose backlog was full, makes room");
    try {
        return Talk{server, "the target", std::move(hole_.letOneIn().socket())};
    } catch (const std::runtime_error&) {
        server.fail("the proxy connects to " + hole_.address().toString(), "it did not");
    }
}

Tunnel Tunnel::open(Server& server, Target& target, const std::string& suffix) {
    Talk client{server, suffix.empty() ? "the client" : "client " + suffix};
    greet(client);
    client.send(target.request());
    expectReply(client, 0);
    Talk far = target.accept(server, suffix.empty() ? "the target" : "target " + suffix);
    return {std::move(client), std::move(far)};
}

void Tunnel::expectBothWays() {
    pass(client, target, "from " + client.name());
    pass(target, client, "from " + target.name());
}

Talk Proxy::greeted(const std::string& name) {
    Talk client{server, name};
    greet(client);
    return client;
}

std::size_t Proxy::warmUp() {
    bystanders = open("0");
    bystanders->expectBothWays();
    return server.descriptors();
}

}  // namespace eddy::judge
