#pragma once

#include <chrono>
#include <cstddef>
#include <functional>
#include <limits>
#include <optional>
#include <vector>

#include <eddy/detail/nio_transport.hpp>
#include <eddy/detail/socket_file.hpp>

namespace eddy::detail {

/// Whether a failed accept leaves the listener as good as it was.
bool concernsOneConnection(const std::system_error& error);

/// The transport of a listening socket. To read is to accept, and each message is a new channel.
class NioMessageUnsafe final : public NioTransport {
public:
    /// Wraps an accepted socket in a channel. It runs on the listener's loop.
    using ChildFactory = std::function<Message(AcceptedSocket)>;

    /// Even in a flood of connections, the loop gets to its other keys and its tasks.
    static constexpr std::size_t kMaxAcceptsPerPass = 16;

    static constexpr Duration kPauseAfterFailure = std::chrono::seconds{1};

    /// After a failure it stops accepting for `pause`. With a pause of zero, it spins.
    NioMessageUnsafe(TransportOwner& owner, ChildFactory makeChild,
                     Duration pause = kPauseAfterFailure);

    void serve(OptionRequest& request) override;

private:
    void doBind(const SocketAddress& address) override;
    void doClose(Task done) override;
    void onReadable() override;
    // lab: begin steps
    std::exception_ptr acceptBatch(std::vector<Message>& children);
    std::optional<AcceptedSocket> acceptOne();
    void handleError(const std::exception_ptr& error);
    // lab: end steps

    ChildFactory makeChild_;
    Duration pause_;
    SocketFile file_;
    int backlog_ = std::numeric_limits<int>::max();  // the kernel cuts it to net.core.somaxconn
    bool onEveryAddress_ = false;
};

}  // namespace eddy::detail
