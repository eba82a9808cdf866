#pragma once

#include <limits>

#include "command_error.hpp"
#include "keyspace.hpp"
#include "replies.hpp"
#include "words.hpp"

namespace eddy::ch12 {

/// What the server remembers of one connection.
struct Client {
    std::uint64_t id = 0;
    std::string name;
    bool quitting = false;
};

/// One command that is being run. It adds exactly one reply, or else throws CommandError.
struct Call {
    Words arguments;  // without the command's name
    Keyspace& keys;
    Client& client;
    Replies& replies;
};

struct Command {
    std::string_view name;
    std::size_t leastArguments;
    std::size_t mostArguments;
    void (*run)(const Call&);
};

inline constexpr std::size_t kAnyNumber = std::numeric_limits<std::size_t>::max();

/// The commands that read and change keys, and those that clients use to find their way.
std::span<const Command> keyCommands() noexcept;
std::span<const Command> connectionCommands() noexcept;

/// Runs the command that `words` name, and adds its reply or its error. `words` is not empty.
void runCommand(Words words, Keyspace& keys, Client& client, Replies& replies);

// For the commands themselves.

/// Throws CommandError if `word` is not an integer.
std::int64_t integerFrom(std::string_view word);

/// The start of `word`, in quotes, for an error.
std::string excerpt(std::string_view word);

CommandError wrongArgumentCount(std::string_view command);

}  // namespace eddy::ch12
