#include "transaction.hpp"

#include "command.hpp"
#include "limits.hpp"

namespace eddy::ch12 {

void Transaction::add(const Command& command, Words arguments) {
    if (spoiled_) {
        return;
    }
    Request copy{arguments};  // the words are views of a request that is about to go
    if (queue_.size() == kMaxQueuedCommands) {
        throw pastLimit("too many commands in one transaction", kMaxQueuedCommands);
    }
    if (bytes_ + copy.size() > kMaxQueuedBytes) {
        throw pastLimit("too many bytes in one transaction", kMaxQueuedBytes);
    }
    bytes_ += copy.size();
    queue_.push_back({&command, std::move(copy)});
}

void Transaction::spoil() noexcept {
    *this = Transaction{};
    spoiled_ = true;
}

void Transaction::run(const Call& exec) const {
    Replies& replies = exec.replies;
    const std::size_t start = replies.size();
    replies.array(queue_.size());
    std::vector<std::string_view> words;
    for (const auto& [command, arguments] : queue_) {
        if (command->kind == Kind::Read && replies.size() - start > kMaxReplyBytes) {
            replies.error(replyTooLarge().what());
        } else {
            arguments.unpack(words);
            perform(*command, {words, exec.keys, exec.client, replies});
        }
    }
}

}  // namespace eddy::ch12
