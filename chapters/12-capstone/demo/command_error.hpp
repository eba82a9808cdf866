#pragma once

#include <stdexcept>
#include <string>

#include "words.hpp"

namespace eddy::ch12 {

/// A command was refused, and changed no key. `what()` is the reply, and starts with its class.
class CommandError : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// The start of `word`, in quotes, for an error.
std::string excerpt(std::string_view word);

CommandError unknownCommand(Words words);
CommandError wrongArgumentCount(std::string_view command);
CommandError syntaxError();
CommandError pastLimit(std::string_view what, std::size_t limit);
CommandError replyTooLarge();

}  // namespace eddy::ch12
