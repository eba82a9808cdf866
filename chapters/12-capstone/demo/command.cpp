#include "command.hpp"

namespace eddy::ch12 {
namespace {

const Command* commandNamed(std::string_view name) {
    for (const CommandTable table : commandTables()) {
        for (const Command& command : table) {
            if (spells(name, command.name)) {
                return &command;
            }
        }
    }
    return nullptr;
}

const Command& subcommandOf(const Command& group, std::string_view word) {
    const Command* command = commandNamed(std::string{group.name}.append("|").append(word));
    if (command == nullptr) {
        throw CommandError{"ERR unknown subcommand " + excerpt(word)};
    }
    return *command;
}

/// Takes a command's name off the front of `words`, and checks how many arguments that leaves.
const Command& takeCommand(Words& words) {
    const Command* command = commandNamed(words.front());
    if (command == nullptr || command->isSubcommand()) {
        throw unknownCommand(words);
    }
    words = words.subspan(1);
    if (command->kind == Kind::Group && !words.empty()) {
        command = &subcommandOf(*command, words.front());
        words = words.subspan(1);
    }
    if (words.size() < command->leastArguments || words.size() > command->mostArguments) {
        throw wrongArgumentCount(command->name);
    }
    return *command;
}

}  // namespace

std::array<CommandTable, 5> commandTables() noexcept {
    return {keyCommands(), expiryCommands(), transactionCommands(), connectionCommands(),
            serverCommands()};
}

void runCommand(Words words, Keyspace& keys, Client& client, Replies& replies) {
    try {
        const Command& command = takeCommand(words);
        if (client.transaction && command.kind != Kind::Control) {
            client.transaction->add(command, words);
            replies.status("QUEUED");
        } else {
            perform(command, {words, keys, client, replies});
        }
    } catch (const CommandError& refusal) {
        if (client.transaction) {
            client.transaction->spoil();  // its EXEC may be on the way already
        }
        replies.error(refusal.what());
    }
}

void perform(const Command& command, const Call& call) {
    try {
        command.run(call);
    } catch (const CommandError& error) {
        call.replies.error(error.what());
    }
}

std::int64_t integerFrom(std::string_view word) {
    const std::optional<std::int64_t> number = parseInteger(word);
    if (!number) {
        throw CommandError{"ERR value is not an integer or out of range"};
    }
    return *number;
}

}  // namespace eddy::ch12
