#pragma once

#include <eddy/detail/channel_socket.hpp>
#include <eddy/detail/selector.hpp>
#include <eddy/detail/transport.hpp>

namespace eddy::detail {

/// A transport that is a socket and its key on a NioEventLoop. It keeps the key's interest equal
/// to what the channel wants; a subclass says what to do when the socket is ready.
class NioTransport : public Transport, public Selectable {
public:
    ChannelSocket& socket() noexcept { return socket_; }
    int fd() const noexcept final { return socket_.fd(); }
    std::size_t unreadBytes() const noexcept final { return socket_.unreadBytes(); }
    void serve(OptionRequest& request) override { socket_.serve(request, isOpen()); }

    /// Whether to be told when there is room to write.
    void setWriteInterest(bool interested);
    bool hasWriteInterest() const noexcept { return writeWanted_; }

protected:
    /// A listener, for which to read is to accept. It has no socket until it binds.
    explicit NioTransport(TransportOwner& owner) : Transport{owner}, readOp_{Ops::Accept} {}

    /// A connection. If `accepted` has a socket, it is active from birth.
    NioTransport(TransportOwner& owner, AcceptedSocket accepted);

    /// Puts `socket` in place of the present one, with a key that has no interest yet.
    SelectionKey useSocket(Socket socket);

    /// Tells the key what is wanted now. Nothing is until the transport is active.
    void updateInterest();

    /// `onReadable` may do its work between these. Changes of interest wait for the second, so that
    /// a pause which ends within the pass does not cost two system calls.
    void beginReadPass() noexcept { inReadPass_ = true; }
    void endReadPass();

    void doClose(Task done) override;

private:
    void doRegister() final;
    void updateReading() final { updateInterest(); }
    void resetOnClose() noexcept final { socket_.resetOnClose(); }
    void closeNow() final { close(); }

    SelectionKey key_;
    ChannelSocket socket_;
    const Ops readOp_;
    bool writeWanted_ = false;
    bool inReadPass_ = false;
    bool changedInPass_ = false;
};

}  // namespace eddy::detail
