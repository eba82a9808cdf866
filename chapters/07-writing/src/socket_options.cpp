#include <eddy/channel.hpp>
#include <eddy/detail/nio_transport.hpp>
#include <eddy/detail/option_target.hpp>
#include <eddy/socket_options.hpp>

namespace eddy::option {
namespace {

detail::NioTransport& transportOf(Channel& channel) {
    return detail::optionTarget<detail::NioTransport>(channel.unsafe().transport);
}

template <typename T, const detail::SocketOption& Option>
constexpr ChannelOption<T> socketOption(std::string_view name) {
    return {name,
            [](Channel& channel, const T& value) {
                const int number = static_cast<int>(value);
                if (number < 0) {
                    throw std::invalid_argument{"it cannot be negative"};
                }
                transportOf(channel).setOption(Option, number);
            },
            [](Channel& channel) { return static_cast<T>(transportOf(channel).option(Option)); }};
}

}  // namespace

constinit const ChannelOption<bool> kTcpNoDelay =
    socketOption<bool, detail::kTcpNoDelay>("kTcpNoDelay");
constinit const ChannelOption<bool> kSoKeepAlive =
    socketOption<bool, detail::kSoKeepAlive>("kSoKeepAlive");
constinit const ChannelOption<bool> kSoReuseAddr =
    socketOption<bool, detail::kSoReuseAddr>("kSoReuseAddr");
constinit const ChannelOption<int> kSoSndBuf = socketOption<int, detail::kSoSndBuf>("kSoSndBuf");
constinit const ChannelOption<int> kSoRcvBuf = socketOption<int, detail::kSoRcvBuf>("kSoRcvBuf");

}  // namespace eddy::option
