#pragma once

#include <forward_list>
#include <utility>

#include <eddy/detail/selector.hpp>
#include <eddy/detail/socket.hpp>
#include <eddy/detail/transport.hpp>

namespace eddy::detail {

/// A transport that is a socket and its key on a NioEventLoop. It keeps the key's interest equal
/// to what the channel wants; a subclass says what to do when the socket is ready.
class NioTransport : public Transport, public Selectable {
public:
    Socket& socket() noexcept { return socket_; }

    /// Whether to be told when there is room to write.
    void setWriteInterest(bool interested);
    bool hasWriteInterest() const noexcept { return writeWanted_; }

    /// A channel that will bind or connect has no socket until it knows the address family.
    /// Options that are set before then are kept for `newSocket`.
    void setOption(const SocketOption& option, int value);
    int option(const SocketOption& option) const;
    Socket newSocket(int family) const;

    /// Takes a socket that is listening, or connected to `remote`, as its own.
    void adopt(Socket socket, const SocketAddress& remote = {});

    Selector& selector() const;

protected:
    /// `readOp` is what reading means here: Ops::Read or Ops::Accept.
    NioTransport(TransportListener& listener, Ops readOp) : Transport{listener}, readOp_{readOp} {}

    /// One pass's worth of reading.
    virtual void read() = 0;

private:
    void doRegister() final;
    void doClose() final;
    void updateInterest() final;
    void onReadable() final;
    void closeNow() final { close(); }

    SelectionKey key_;
    std::forward_list<std::pair<SocketOption, int>> keptOptions_;
    Socket socket_;
    const Ops readOp_;
    bool writeWanted_ = false;
    bool inReadPass_ = false;
    bool changedInPass_ = false;
};

}  // namespace eddy::detail
