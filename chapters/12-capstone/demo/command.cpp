#include "command.hpp"

namespace eddy::ch12 {
namespace {

constexpr std::size_t kLongestExcerpt = 128;

const Command& commandFor(Words words) {
    for (const std::span<const Command> table : {keyCommands(), connectionCommands()}) {
        for (const Command& command : table) {
            if (spells(words.front(), command.name)) {
                return command;
            }
        }
    }
    std::string arguments;
    for (std::size_t i = 1; i < words.size() && arguments.size() < kLongestExcerpt; ++i) {
        arguments += excerpt(words[i]) + " ";
    }
    throw CommandError{"ERR unknown command " + excerpt(words.front()) +
                       ", with args beginning with: " + arguments};
}

}  // namespace

void runCommand(Words words, Keyspace& keys, Client& client, Replies& replies) {
    try {
        const Command& command = commandFor(words);
        const Words arguments = words.subspan(1);
        if (arguments.size() < command.leastArguments || arguments.size() > command.mostArguments) {
            throw wrongArgumentCount(command.name);
        }
        command.run({arguments, keys, client, replies});
    } catch (const CommandError& error) {
        replies.error(error.what());
    }
}

std::int64_t integerFrom(std::string_view word) {
    const std::optional<std::int64_t> number = parseInteger(word);
    if (!number) {
        throw CommandError{"ERR value is not an integer or out of range"};
    }
    return *number;
}

std::string excerpt(std::string_view word) {
    return "'" + std::string{word.substr(0, std::min(word.find('\0'), kLongestExcerpt))} + "'";
}

CommandError wrongArgumentCount(std::string_view command) {
    return CommandError{"ERR wrong number of arguments for " + excerpt(command) + " command"};
}

}  // namespace eddy::ch12
