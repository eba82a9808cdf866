#pragma once

#include <string>
#include <system_error>

#include <eddy/channel_option.hpp>
#include <eddy/clock.hpp>

namespace eddy {

/// A connect failed. `what()` names the address, and `code()` is the cause.
class ConnectException : public std::system_error {
public:
    using std::system_error::system_error;
};

class ConnectTimeoutException : public ConnectException {
public:
    explicit ConnectTimeoutException(const std::string& what)
        : ConnectException{std::make_error_code(std::errc::timed_out), what} {}
};

namespace option {

/// How long a `Bootstrap::connect` may take in all, with its look-up and every address that it
/// tries. 30 s by default; zero means no limit of Eddy's own.
inline constexpr ChannelOption<Delay> kConnectTimeout{"kConnectTimeout"};

}  // namespace option
}  // namespace eddy
