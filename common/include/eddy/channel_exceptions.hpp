#pragma once

#include <stdexcept>
#include <string>

namespace eddy {

/// An operation came too late: its channel, or the half that it needs, is closed.
class ClosedChannelException : public std::runtime_error {
public:
    explicit ClosedChannelException(const std::string& what = "the channel is closed")
        : std::runtime_error{what} {}
};

/// A channel was asked for something that its kind cannot do.
class UnsupportedOperationException : public std::logic_error {
public:
    using std::logic_error::logic_error;
};

}  // namespace eddy
