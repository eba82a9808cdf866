#pragma once

#include <eddy/server_channel.hpp>

namespace eddy {

/// A connection on an IoUringEventLoop. A bootstrap makes it.
class IoUringSocketChannel final : public Channel {
public:
    /// One that will connect.
    IoUringSocketChannel();

    /// For the library: one that has been accepted.
    explicit IoUringSocketChannel(detail::AcceptedSocket accepted);
};

/// A listening socket on an IoUringEventLoop, whose children are IoUringSocketChannels.
class IoUringServerSocketChannel final : public ServerChannel {
public:
    IoUringServerSocketChannel();
};

}  // namespace eddy
