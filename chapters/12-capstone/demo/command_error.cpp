#include "command_error.hpp"

#include "limits.hpp"

namespace eddy::ch12 {
namespace {

constexpr std::size_t kLongestExcerpt = 128;

}  // namespace

std::string excerpt(std::string_view word) {
    const std::string_view start = word.substr(0, kLongestExcerpt);
    return std::string{"'"}.append(start.substr(0, start.find('\0'))).append("'");
}

CommandError unknownCommand(Words words) {
    std::string arguments;
    for (std::size_t i = 1; i < words.size() && arguments.size() < kLongestExcerpt; ++i) {
        arguments += excerpt(words[i]) + " ";
    }
    return CommandError{"ERR unknown command " + excerpt(words.front()) +
                        ", with args beginning with: " + arguments};
}

CommandError wrongArgumentCount(std::string_view command) {
    return CommandError{"ERR wrong number of arguments for " + excerpt(command) + " command"};
}

CommandError syntaxError() {
    return CommandError{"ERR syntax error"};
}

CommandError pastLimit(std::string_view what, std::size_t limit) {
    return CommandError{"ERR " + std::string{what} + ": the limit is " + std::to_string(limit)};
}

CommandError replyTooLarge() {
    return pastLimit("too many bytes in one reply", kMaxReplyBytes);
}

}  // namespace eddy::ch12
