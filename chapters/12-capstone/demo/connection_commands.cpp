// The commands that touch no key. Most are what clients send when they connect.

#include <array>
#include <vector>

#include "command.hpp"

namespace eddy::ch12 {
namespace {

// Clients choose what to send by this number, so it is that of the Redis that we agree with.
constexpr std::string_view kRedisVersion = "7.0.0";

CommandError unknownSubcommand(std::string_view word) {
    return CommandError{"ERR unknown subcommand or wrong number of arguments for " + excerpt(word)};
}

void ping(const Call& call) {
    call.arguments.empty() ? call.replies.status("PONG") : call.replies.bytes(call.arguments[0]);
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

void nameClient(Client& client, std::string_view name) {
    constexpr std::size_t kLongestName = 1024;
    if (name.size() > kLongestName ||
        !std::ranges::all_of(name, [](char byte) { return byte >= '!' && byte <= '~'; })) {
        throw CommandError{"ERR a client's name is up to 1024 ASCII characters, with no spaces"};
    }
    client.name = name;
}

void hello(const Call& call) {
    const Words words = call.arguments;
    if (!words.empty() && integerFrom(words[0]) != 2) {
        throw CommandError{"NOPROTO unsupported protocol version"};  // it then falls back to 2
    }
    if (words.size() == 3 && spells(words[1], "setname")) {
        nameClient(call.client, words[2]);
    } else if (words.size() > 1) {
        throw CommandError{"ERR unsupported option " + excerpt(words[1])};
    }
    Replies& replies = call.replies;
    const auto field = [&replies](std::string_view name) -> Replies& {
        replies.bytes(name);
        return replies;
    };
    replies.array(14);
    field("server").bytes("eddy");
    field("version").bytes(kRedisVersion);
    field("proto").integer(2);
    field("id").integer(static_cast<std::int64_t>(call.client.id));
    field("mode").bytes("standalone");
    field("role").bytes("master");
    field("modules").array(0);
}

void client(const Call& call) {
    const Words words = call.arguments;
    if (spells(words[0], "setname") && words.size() == 2) {
        nameClient(call.client, words[1]);
        call.replies.status("OK");
    } else if (spells(words[0], "getname") && words.size() == 1) {
        call.replies.bytesOrNull(call.client.name.empty() ? nullptr : &call.client.name);
    } else if (spells(words[0], "id") && words.size() == 1) {
        call.replies.integer(static_cast<std::int64_t>(call.client.id));
    } else if (spells(words[0], "setinfo") && words.size() == 3) {
        call.replies.status("OK");  // a library's name and version, for which we have no use
    } else {
        throw unknownSubcommand(words[0]);
    }
}

void command(const Call& call) {
    const Words words = call.arguments;
    if (words.empty() || spells(words[0], "docs")) {
        call.replies.array(0);  // redis-cli asks, for its hints, and manages without
    } else if (spells(words[0], "count") && words.size() == 1) {
        call.replies.integer(std::ssize(keyCommands()) + std::ssize(connectionCommands()));
    } else {
        throw unknownSubcommand(words[0]);
    }
}

void config(const Call& call) {
    if (!spells(call.arguments[0], "get") || call.arguments.size() < 2) {
        throw unknownSubcommand(call.arguments[0]);
    }
    std::vector<std::pair<std::string_view, std::string>> settings{
        {"save", ""},
        {"appendonly", "no"},
        {"databases", "1"},
        {"maxmemory", std::to_string(call.keys.capacity())}};
    std::erase_if(settings, [&call](const auto& setting) {
        return std::ranges::none_of(call.arguments.subspan(1), [&](std::string_view wanted) {
            return wanted == "*" || spells(wanted, setting.first);
        });
    });
    call.replies.array(2 * settings.size());
    for (const auto& [name, value] : settings) {
        call.replies.bytes(name);
        call.replies.bytes(value);
    }
}

void info(const Call& call) {
    call.replies.bytes("# Server\r\nredis_version:" + std::string{kRedisVersion} +
                       "\r\nredis_mode:standalone\r\nrole:master\r\nloading:0\r\nused_memory:" +
                       std::to_string(call.keys.usedBytes()) +
                       "\r\nmaxmemory:" + std::to_string(call.keys.capacity()) + "\r\n");
}

constexpr auto kConnectionCommands = std::to_array<Command>({
    {"ping", 0, 1, ping},
    {"echo", 1, 1, [](const Call& call) { call.replies.bytes(call.arguments[0]); }},
    {"quit", 0, kAnyNumber, quit},
    {"select", 1, 1, selectDatabase},
    {"hello", 0, kAnyNumber, hello},
    {"client", 1, kAnyNumber, client},
    {"command", 0, kAnyNumber, command},
    {"config", 1, kAnyNumber, config},
    {"info", 0, kAnyNumber, info},
    {"post", 0, kAnyNumber, refuseHttp},
    {"host:", 0, kAnyNumber, refuseHttp},
});

}  // namespace

std::span<const Command> connectionCommands() noexcept {
    return kConnectionCommands;
}

}  // namespace eddy::ch12
