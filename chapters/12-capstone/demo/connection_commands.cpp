// The commands about the connection itself. Most are what clients send when they connect.

#include "command.hpp"
#include "version.hpp"

namespace eddy::ch12 {
namespace {

void echo(const Call& call) {
    call.replies.bytes(call.arguments[0]);
}

void ping(const Call& call) {
    if (call.arguments.size() > 1) {  // not in the table: Redis queues this, and fails it in EXEC
        throw wrongArgumentCount("ping");
    }
    call.arguments.empty() ? call.replies.status("PONG") : echo(call);
}

void quit(const Call& call) {
    call.client.quitting = true;
    call.replies.status("OK");
}

/// Any web page can make a browser post to this port, and the lines of the body would be commands.
void refuseHttp(const Call& call) {
    call.client.quitting = true;
    throw CommandError{"ERR this is not an HTTP server"};
}

void selectDatabase(const Call& call) {
    if (integerFrom(call.arguments[0]) != 0) {
        throw CommandError{"ERR DB index is out of range"};
    }
    call.replies.status("OK");
}

/// As in a Redis that has no password, there is one user, and any password is right for it.
void requireKnownUser(std::string_view user) {
    if (user != "default") {
        throw CommandError{"WRONGPASS the only user is 'default'"};
    }
}

void auth(const Call& call) {
    if (call.arguments.size() == 1) {
        throw CommandError{"ERR this server has no password"};
    }
    if (call.arguments.size() > 2) {
        throw syntaxError();
    }
    requireKnownUser(call.arguments[0]);
    call.replies.status("OK");
}

std::string_view clientNameFrom(std::string_view word) {
    constexpr std::size_t kLongestName = 1024;
    if (word.size() > kLongestName ||
        !std::ranges::all_of(word, [](char byte) { return byte >= '!' && byte <= '~'; })) {
        throw CommandError{"ERR a client's name is up to 1024 ASCII characters, with no spaces"};
    }
    return word;
}

Protocol protocolFrom(std::string_view word) {
    const std::int64_t version = integerFrom(word);
    if (version != 2 && version != 3) {
        throw CommandError{"NOPROTO unsupported protocol version"};
    }
    return static_cast<Protocol>(version);
}

/// Checks all of HELLO's options, and only then names the client.
void applyHelloOptions(Words options, Client& client) {
    std::optional<std::string_view> name;
    while (!options.empty()) {
        if (spells(options[0], "auth") && options.size() >= 3) {
            requireKnownUser(options[1]);
            options = options.subspan(3);
        } else if (spells(options[0], "setname") && options.size() >= 2) {
            name = clientNameFrom(options[1]);
            options = options.subspan(2);
        } else {
            throw CommandError{"ERR unsupported or unfinished option " + excerpt(options[0])};
        }
    }
    if (name) {
        client.name = *name;
    }
}

void hello(const Call& call) {
    Replies& replies = call.replies;
    if (!call.arguments.empty()) {
        const Protocol protocol = protocolFrom(call.arguments[0]);
        applyHelloOptions(call.arguments.subspan(1), call.client);
        replies.useProtocol(protocol);  // last, so that a HELLO which fails changes nothing
    }
    replies.map(7);
    replies.key("server").bytes("eddy");
    replies.key("version").bytes(kRedisVersion);
    replies.key("proto").integer(static_cast<std::int64_t>(replies.protocol()));
    replies.key("id").integer(static_cast<std::int64_t>(call.client.id));
    replies.key("mode").bytes("standalone");
    replies.key("role").bytes("master");
    replies.key("modules").array(0);
}

void clientSetName(const Call& call) {
    call.client.name = clientNameFrom(call.arguments[0]);
    call.replies.status("OK");
}

void clientGetName(const Call& call) {
    call.replies.bytesOrNull(call.client.name.empty() ? nullptr : &call.client.name);
}

void clientId(const Call& call) {
    call.replies.integer(static_cast<std::int64_t>(call.client.id));
}

/// A library's name and version, for which we have no use.
void clientSetInfo(const Call& call) {
    call.replies.status("OK");
}

constexpr auto kConnectionCommands = std::to_array<Command>({
    {"ping", Kind::Read, 0, kAnyNumber, ping},
    {"echo", Kind::Read, 1, 1, echo},
    {"quit", Kind::Control, 0, kAnyNumber, quit},
    {"select", Kind::Write, 1, 1, selectDatabase},
    {"auth", Kind::Write, 1, kAnyNumber, auth},
    {"hello", Kind::Write, 0, kAnyNumber, hello},
    {"client", Kind::Group, 1, kAnyNumber, nullptr},
    {"client|setname", Kind::Write, 1, 1, clientSetName},
    {"client|getname", Kind::Read, 0, 0, clientGetName},
    {"client|id", Kind::Read, 0, 0, clientId},
    {"client|setinfo", Kind::Write, 2, 2, clientSetInfo},
    {"post", Kind::Control, 0, kAnyNumber, refuseHttp},
    {"host:", Kind::Control, 0, kAnyNumber, refuseHttp},
});

}  // namespace

CommandTable connectionCommands() noexcept {
    return kConnectionCommands;
}

}  // namespace eddy::ch12
