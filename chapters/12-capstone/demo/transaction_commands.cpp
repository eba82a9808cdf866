// The commands that begin and end a transaction.

#include <utility>

#include "command.hpp"

namespace eddy::ch12 {
namespace {

void multi(const Call& call) {
    if (call.client.transaction) {
        throw CommandError{"ERR MULTI calls can not be nested"};
    }
    call.client.transaction = Transaction{};
    call.replies.status("OK");
}

void exec(const Call& call) {
    const std::optional<Transaction> transaction = std::exchange(call.client.transaction, {});
    if (!call.arguments.empty()) {
        throw CommandError{"EXECABORT nothing was run, since EXEC takes no arguments"};
    }
    if (!transaction) {
        throw CommandError{"ERR EXEC without MULTI"};
    }
    if (transaction->isSpoiled()) {
        throw CommandError{"EXECABORT nothing was run, since a command was refused"};
    }
    transaction->run(call);
}

void discard(const Call& call) {
    if (!call.client.transaction) {
        throw CommandError{"ERR DISCARD without MULTI"};
    }
    call.client.transaction.reset();
    call.replies.status("OK");
}

constexpr auto kTransactionCommands = std::to_array<Command>({
    {"multi", Kind::Control, 0, 0, multi},
    {"exec", Kind::Control, 0, kAnyNumber, exec},  // even a wrong EXEC ends the transaction
    {"discard", Kind::Control, 0, 0, discard},
});

}  // namespace

CommandTable transactionCommands() noexcept {
    return kTransactionCommands;
}

}  // namespace eddy::ch12
