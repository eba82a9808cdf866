#pragma once

#include <chrono>
#include <deque>
#include <functional>
#include <limits>
#include <optional>

#include <eddy/detail/socket_file.hpp>
#include <eddy/detail/uring_transport.hpp>

namespace eddy::detail {

/// The transport of a listening socket on a ring. To its owner it is as a NioMessageUnsafe is:
///
/// - Each connection that the kernel has accepted is delivered once, oldest first, and only while
///   the transport is reading. With autoRead off, a `read` brings one.
/// - A pass delivers at most 16 and then reports its end. The rest follow by themselves.
/// - The kernel accepts for as long as the transport is reading and holds nothing, and no longer.
/// - A failure that concerns one connection is passed over. Any other is reported once, behind the
///   connections that came before it, and then reading is paused for a second.
/// - When it closes, so do the connections that it has not delivered.
class UringListener final : public UringTransport, private Operation {
public:
    /// Wraps an accepted socket in a channel. It runs on the listener's loop.
    using ChildFactory = std::function<Message(AcceptedSocket)>;

    UringListener(TransportOwner& owner, ChildFactory makeChild);

    void serve(OptionRequest& request) override;

    using Transport::owner;

private:
    void doBind(const SocketAddress& address) override;
    void doClose(Task done) override;

    bool prepare() override;
    void onResult(const Completion& completion) override;
    void report() override;
    bool hasOperationInKernel() const noexcept override { return isInKernel(); }
    void dropInput() noexcept override;

    bool hasNews() const noexcept { return !accepted_.empty() || failure_; }
    void deliverChild(Socket socket);
    void reportFailure();

    ChildFactory makeChild_;
    std::deque<Socket> accepted_;
    std::exception_ptr failure_;
    SocketFile file_;
    int backlog_ = std::numeric_limits<int>::max();
};

}  // namespace eddy::detail
