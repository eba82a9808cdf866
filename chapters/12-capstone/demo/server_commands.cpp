// The commands that describe the server. Tools send them to find their way.

#include <vector>

#include "command.hpp"
#include "glob.hpp"
#include "version.hpp"

namespace eddy::ch12 {
namespace {

using Setting = std::pair<std::string_view, std::string>;

void commandCount(const Call& call) {
    std::int64_t count = 0;
    for (const CommandTable table : commandTables()) {
        count += std::ranges::count(table, false, &Command::isSubcommand);
    }
    call.replies.integer(count);
}

/// redis-cli asks, for its hints, and manages without.
void commandDocs(const Call& call) {
    call.replies.map(0);
}

std::vector<Setting> settingsOf(const Keyspace& keys) {
    return {{"save", ""},
            {"appendonly", "no"},
            {"databases", "1"},
            {"maxmemory", std::to_string(keys.capacity())}};
}

void configGet(const Call& call) {
    std::vector<Setting> found;
    for (const Setting& setting : settingsOf(call.keys)) {
        const auto glob = std::ranges::find_if(call.arguments, [&setting](std::string_view word) {
            return matchesGlob(word, setting.first);
        });
        if (glob != call.arguments.end()) {
            // A client that gave the whole name will look for its own spelling in the reply.
            found.emplace_back(spells(*glob, setting.first) ? *glob : setting.first,
                               setting.second);
        }
    }
    call.replies.map(found.size());
    for (const auto& [name, value] : found) {
        call.replies.key(name).bytes(value);
    }
}

void info(const Call& call) {
    call.replies.text("# Server\r\nredis_version:" + std::string{kRedisVersion} +
                      "\r\nredis_mode:standalone\r\nrole:master\r\nloading:0\r\nused_memory:" +
                      std::to_string(call.keys.usedBytes()) +
                      "\r\nmaxmemory:" + std::to_string(call.keys.capacity()) + "\r\n");
}

constexpr auto kServerCommands = std::to_array<Command>({
    {"command", Kind::Group, 0, kAnyNumber, [](const Call& call) { call.replies.array(0); }},
    {"command|count", Kind::Read, 0, 0, commandCount},
    {"command|docs", Kind::Read, 0, kAnyNumber, commandDocs},
    {"config", Kind::Group, 1, kAnyNumber, nullptr},
    {"config|get", Kind::Read, 1, kAnyNumber, configGet},
    {"info", Kind::Read, 0, kAnyNumber, info},
});

}  // namespace

CommandTable serverCommands() noexcept {
    return kServerCommands;
}

}  // namespace eddy::ch12
