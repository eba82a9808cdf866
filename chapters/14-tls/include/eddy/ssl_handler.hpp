#pragma once

#include <cstdint>
#include <list>
#include <optional>
#include <string>

#include <eddy/detail/close_notifier.hpp>
#include <eddy/detail/inbox.hpp>
#include <eddy/owed_reply.hpp>
#include <eddy/ssl_context.hpp>

namespace eddy {

/// The user event that follows a handshake: its `session`, or else the `cause` of its failure.
struct SslHandshakeCompletionEvent {
    SslSession session;
    std::exception_ptr cause;
};

/// Speaks TLS to the peer, and plain bytes to the handlers behind it. It belongs on the loop, ahead
/// of every handler that reads or writes the protocol inside. To remove it resets the connection.
///
/// The handshake starts once the channel is active, and reads whatever autoRead or a pause says.
/// Until it ends it is an owed reply. Writes wait for it, count towards the water marks, and then
/// go with no need of a flush. Each later write is encrypted at once, and a FileRegion piece by
/// piece.
///
/// The peer's close_notify is the end of the input. Ours is sent in every ending that cuts nothing
/// off. Any failure closes the channel, and then goes to `exceptionCaught` as an SslException.
class SslHandler final : public ChannelHandler {
public:
    /// A server's.
    explicit SslHandler(const SslContext& context) : SslHandler{context, std::nullopt} {}

    /// A client's. `host` is the name or IP address that the server must prove to be its own.
    /// Either constructor throws std::invalid_argument for the other side's context.
    SslHandler(const SslContext& context, const std::optional<std::string>& host);

    /// It fails too if the channel closes first, or never connects. Any thread.
    Future<SslSession> handshakeFuture() const noexcept { return handshake_.future(); }

    void handlerAdded(ChannelHandlerContext& ctx) override;
    void handlerRemoved(ChannelHandlerContext& ctx) override;
    void channelActive(ChannelHandlerContext& ctx) override;
    void channelRead(ChannelHandlerContext& ctx, Message&& message) override;
    void channelReadComplete(ChannelHandlerContext& ctx) override;
    void userEventTriggered(ChannelHandlerContext& ctx, Message&& event) override;
    void channelInactive(ChannelHandlerContext& ctx) override;
    void read(ChannelHandlerContext& ctx) override;
    void write(ChannelHandlerContext& ctx, Message&& message,
               const ChannelPromise& promise) override;

private:
    detail::SslEngine engine_;
    Delay timeout_;
    Promise<SslSession> handshake_ = Promise<SslSession>::unbound();

    // lab: begin state
    enum class State : std::uint8_t { Waiting, Handshaking, Open, Over };

    struct EarlyWrite {
        ByteBuf plain;
        ChannelPromise promise;
        std::size_t counted;
    };

    void startHandshake(ChannelHandlerContext& ctx);
    void continueHandshake(ChannelHandlerContext& ctx);
    void finishHandshake(ChannelHandlerContext& ctx);
    void stopWaitingForHandshake(ChannelHandlerContext& ctx);
    void decrypt(ChannelHandlerContext& ctx, std::size_t expected);
    void encrypt(ChannelHandlerContext& ctx, const ByteBuf& plain, const ChannelPromise& promise);
    void releaseEarlyWrites(ChannelHandlerContext& ctx);
    std::size_t sendEnginesOwn(ChannelHandlerContext& ctx);
    void onStreamEnded(ChannelHandlerContext& ctx);
    void fail(ChannelHandlerContext& ctx, const std::exception_ptr& cause);
    void finish(ChannelHandlerContext& ctx, std::exception_ptr cause);

    State state_ = State::Waiting;
    std::optional<detail::Inbox> inbox_;
    std::optional<detail::CloseNotifier> notifier_;
    std::list<EarlyWrite> early_;
    OwedReply untilHandshake_;
    std::optional<Future<void>> deadline_;
    std::size_t unreadAnswers_ = 0;
    bool draining_ = false;
    // lab: end state
};

}  // namespace eddy
