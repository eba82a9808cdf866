#pragma once

#include <stdexcept>

namespace eddy {

/// TLS has failed, or cannot be set up. A connection that reports one has been closed.
class SslException : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// The two sides could not agree, one did not believe the other, or the peer does not speak TLS.
class SslHandshakeException : public SslException {
public:
    using SslException::SslException;
};

class SslHandshakeTimeoutException : public SslHandshakeException {
public:
    SslHandshakeTimeoutException() : SslHandshakeException{"the handshake took too long"} {}
};

/// The peer's stream ended with no close_notify. What came is the peer's own, but may not be all.
class SslTruncatedException : public SslException {
public:
    SslTruncatedException() : SslException{"the stream ended with no close_notify"} {}
};

}  // namespace eddy
