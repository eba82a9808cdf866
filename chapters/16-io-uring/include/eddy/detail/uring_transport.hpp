#pragma once

#include <eddy/detail/channel_socket.hpp>
#include <eddy/detail/operation.hpp>
#include <eddy/detail/transport.hpp>

namespace eddy::detail {

/// A transport that is a socket on an IoUringEventLoop. A subclass has the operations. This sees to
/// it that the socket, and everything that they name, outlasts them.
class UringTransport : public Transport, public Participant {
public:
    ChannelSocket& socket() noexcept { return socket_; }
    const ChannelSocket& socket() const noexcept { return socket_; }
    int fd() const noexcept final { return socket_.fd(); }
    void serve(OptionRequest& request) override { socket_.serve(request, isOpen()); }

    /// The number of the loop's present pass.
    std::uint64_t pass() const noexcept;

protected:
    UringTransport(TransportOwner& owner, Socket socket)
        : Transport{owner}, socket_{std::move(socket)} {}

    /// Tells the owner what the operations have noted. The transport may have closed.
    virtual void report() = 0;

    /// Whether any of its operations is. Once it has closed, `prepare` must cancel them all.
    virtual bool hasOperationInKernel() const noexcept = 0;

    /// It has closed and the kernel is done with it, so nothing that it holds will be delivered.
    virtual void dropInput() noexcept = 0;

    void doClose(Task done) override;

private:
    void doRegister() final;
    void updateReading() final { markDue(); }
    void resetOnClose() noexcept final { socket_.resetOnClose(); }
    void closeNow() final { close(); }
    void react() final;
    void finishCloseIfDone();

    ChannelSocket socket_;
    Task whenClosed_;
};

/// A completion's failure, as the system call would have thrown it.
std::system_error errorOf(const Completion& completion, const char* call);

}  // namespace eddy::detail
