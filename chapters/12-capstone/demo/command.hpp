#pragma once

#include <array>
#include <limits>

#include "client.hpp"
#include "command_error.hpp"
#include "keyspace.hpp"
#include "replies.hpp"
#include "words.hpp"

namespace eddy::ch12 {

/// One command that is being run. It adds exactly one reply, or else throws CommandError.
struct Call {
    Words arguments;  // without the command's name
    Keyspace& keys;
    Client& client;
    Replies& replies;
};

enum class Kind : std::uint8_t {
    Read,     // changes nothing, so its reply is all that it does
    Write,    // may change a key or the client, and has a short reply
    Control,  // runs at once, even in a transaction
    Group,    // its first argument picks the command: CLIENT ID is "client|id"
};

struct Command {
    std::string_view name;
    Kind kind;
    std::size_t leastArguments;
    std::size_t mostArguments;
    void (*run)(const Call&);

    bool isSubcommand() const noexcept { return name.find('|') != std::string_view::npos; }
};

inline constexpr std::size_t kAnyNumber = std::numeric_limits<std::size_t>::max();

/// Each table is in the file of its name.
using CommandTable = std::span<const Command>;
CommandTable keyCommands() noexcept;
CommandTable expiryCommands() noexcept;
CommandTable transactionCommands() noexcept;
CommandTable connectionCommands() noexcept;
CommandTable serverCommands() noexcept;
std::array<CommandTable, 5> commandTables() noexcept;

/// Runs the command that `words` name, or queues it if the client is in a transaction. Either way
/// it adds one reply. `words` is not empty.
void runCommand(Words words, Keyspace& keys, Client& client, Replies& replies);

// For the commands themselves.

/// Runs `command` now, and adds its reply or its error.
void perform(const Command& command, const Call& call);

/// Throws CommandError if `word` is not an integer.
std::int64_t integerFrom(std::string_view word);

}  // namespace eddy::ch12
