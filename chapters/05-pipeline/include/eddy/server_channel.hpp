#pragma once

#include <memory>

#include <eddy/channel.hpp>
#include <eddy/detail/socket.hpp>

namespace eddy {

/// A listening channel. The messages that it reads are `std::shared_ptr<Channel>`: its children.
class ServerChannel : public Channel {
protected:
    using ChildFactory = std::shared_ptr<Channel> (*)(detail::AcceptedSocket);

    /// The factory for children of type `Child`.
    template <typename Child>
    static std::shared_ptr<Channel> make(detail::AcceptedSocket accepted) {
        return std::make_shared<Child>(std::move(accepted));
    }

    /// Listens on a NioEventLoop.
    explicit ServerChannel(ChildFactory makeChild);
};

}  // namespace eddy
