#include <netinet/tcp.h>

#include <chrono>

#include <eddy/channel_exceptions.hpp>
#include <eddy/detail/channel_socket.hpp>
#include <eddy/socket_options.hpp>

namespace eddy::detail {
namespace {

constexpr SocketOption kSoReusePort{SOL_SOCKET, SO_REUSEPORT, "SO_REUSEPORT"};
constexpr SocketOption kTcpKeepIdle{IPPROTO_TCP, TCP_KEEPIDLE, "TCP_KEEPIDLE"};
constexpr SocketOption kTcpKeepInterval{IPPROTO_TCP, TCP_KEEPINTVL, "TCP_KEEPINTVL"};
constexpr SocketOption kTcpKeepCount{IPPROTO_TCP, TCP_KEEPCNT, "TCP_KEEPCNT"};

int forTheKernel(int value) {
    return value;
}

int forTheKernel(std::chrono::seconds time) {
    return static_cast<int>(time.count());
}

}  // namespace

void ChannelSocket::choose(const SocketOption& option, int value) {
    if (isOpen()) {
        set(option, value);
    }
    std::erase_if(chosen_, [&](const auto& choice) { return choice.first == &option; });
    chosen_.emplace_front(&option, value);
}

Socket ChannelSocket::fresh(int family) const {
    Socket socket = open(family);
    if (family != AF_UNIX) {
        socket.set(kTcpNoDelay, 1);  // a listener passes this on to the sockets that it accepts
    }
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
        request.serve(ours, read, [&](T value) { choose(kernels, forTheKernel(value)); });
    };
    row(option::kTcpNoDelay, kTcpNoDelay);
    row(option::kSoKeepAlive, kSoKeepAlive);
    row(option::kTcpKeepIdle, kTcpKeepIdle);
    row(option::kTcpKeepInterval, kTcpKeepInterval);
    row(option::kTcpKeepCount, kTcpKeepCount);
    row(option::kSoReuseAddr, kSoReuseAddr);
    row(option::kSoReusePort, kSoReusePort);
    row(option::kSoLinger, kSoLinger);
    row(option::kSoSndBuf, kSoSndBuf);
    row(option::kSoRcvBuf, kSoRcvBuf);
}

}  // namespace eddy::detail
