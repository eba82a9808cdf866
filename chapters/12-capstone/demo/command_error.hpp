#pragma once

#include <stdexcept>

namespace eddy::ch12 {

/// A command was refused, and changed nothing. `what()` is the reply, and starts with its class.
class CommandError : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

}  // namespace eddy::ch12
