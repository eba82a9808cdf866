#pragma once

#include <memory>

#include <eddy/channel.hpp>
#include <eddy/detail/socket.hpp>

namespace eddy {

/// A listening channel. The messages that it reads are `std::shared_ptr<Channel>`: its children.
class ServerChannel : public Channel {
protected:
    using Channel::Channel;

    /// Wraps an accepted socket in a `Child`.
    template <std::derived_from<Channel> Child>
    static Message makeChild(detail::AcceptedSocket accepted) {
        return std::shared_ptr<Channel>{std::make_shared<Child>(std::move(accepted))};
    }
};

}  // namespace eddy
