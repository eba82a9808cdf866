#pragma once

#include <forward_list>
#include <utility>

#include <eddy/detail/option_request.hpp>
#include <eddy/detail/socket.hpp>

namespace eddy::detail {

/// A channel's socket, and the kernel's options that were chosen for it. A channel that will bind
/// or connect has no socket until it knows the address family, so it remembers them for that one.
class ChannelSocket : public Socket {
public:
    ChannelSocket() noexcept = default;
    explicit ChannelSocket(Socket socket) noexcept : Socket{std::move(socket)} {}

    /// Sets an option on the present socket, if there is one, and on every later one.
    void choose(const SocketOption& option, int value);

    /// A socket with the chosen options. `use` makes it the channel's.
    Socket fresh(int family) const;
    void use(Socket socket) noexcept { Socket::operator=(std::move(socket)); }

    /// Serves those of <eddy/socket_options.hpp>. A closed channel has none to read.
    void serve(OptionRequest& request, bool channelIsOpen);

private:
    std::forward_list<std::pair<const SocketOption*, int>> chosen_;
};

}  // namespace eddy::detail
