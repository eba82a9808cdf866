#include <eddy/channel_exceptions.hpp>
#include <eddy/detail/channel_socket.hpp>
#include <eddy/socket_options.hpp>

namespace eddy::detail {

void ChannelSocket::choose(const SocketOption& option, int value) {
    if (isOpen()) {
        set(option, value);
    }
    std::erase_if(chosen_, [&](const auto& choice) { return choice.first == &option; });
    chosen_.emplace_front(&option, value);
}

Socket ChannelSocket::fresh(int family) const {
    Socket socket = open(family);
    socket.set(kTcpNoDelay, 1);  // a listener passes this on to the sockets that it accepts
    for (const auto& [option, value] : chosen_) {
        socket.set(*option, value);
    }
    return socket;
}

void ChannelSocket::serve(OptionRequest& request, bool channelIsOpen) {
    const auto row = [&]<typename T>(const ChannelOption<T>& ours, const SocketOption& kernels) {
        const auto read = [&] {
            if (!channelIsOpen) {
                throw ClosedChannelException{};
            }
            return static_cast<T>(isOpen() ? get(kernels) : fresh(AF_INET).get(kernels));
        };
        request.serve(ours, read, [&](T value) { choose(kernels, static_cast<int>(value)); });
    };
    row(option::kTcpNoDelay, kTcpNoDelay);
    row(option::kSoKeepAlive, kSoKeepAlive);
    row(option::kSoReuseAddr, kSoReuseAddr);
    row(option::kSoSndBuf, kSoSndBuf);
    row(option::kSoRcvBuf, kSoRcvBuf);
}

}  // namespace eddy::detail
