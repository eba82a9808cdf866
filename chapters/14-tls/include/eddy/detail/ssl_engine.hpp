#pragma once

#include <exception>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include <eddy/detail/wire.hpp>
#include <eddy/ssl_context.hpp>

struct ssl_st;  // OpenSSL's SSL

namespace eddy::detail {

/// One side of one TLS connection, with no socket and no clock. Nothing here waits or calls back.
///
/// Any step may leave output for the peer. So may one that throws: an alert, which says why. After
/// that, each step throws the same again.
class SslEngine {
public:
    /// A client's needs the `host` that it means to reach, and a server's must have none.
    /// Throws std::invalid_argument.
    SslEngine(SslContext context, const std::optional<std::string>& host);

    SslEngine(const SslEngine&) = delete;
    SslEngine& operator=(const SslEngine&) = delete;
    ~SslEngine() = default;

    /// Keeps bytes from the peer, cut anywhere, for the next step.
    void receive(ByteBuf bytes);
    ByteBuf takeOutput() noexcept { return std::exchange(wire_.output, {}); }

    /// Goes as far as the input allows, and says whether the handshake has finished. Input that
    /// follows it is left for `unwrap`. Throws SslHandshakeException.
    bool handshake();

    // The rest are for after the handshake. They throw SslException.

    SslSession session() const;

    /// Adds the text of every whole record to `plain`. If it throws, `plain` has all that came
    /// before the fault. Whatever follows a close_notify is dropped.
    void unwrap(ByteBuf& plain);

    /// Makes records of `plain`, in a buffer from `allocator`.
    void wrap(std::string_view plain, ByteBufAllocator& allocator);

    /// Makes a close_notify. Nothing can be wrapped after it, and unwrapping goes on.
    void closeOutbound();

    /// Whether a close_notify has been made; and whether one has been unwrapped.
    bool isOutboundDone() const noexcept;
    bool isInboundDone() const noexcept { return inboundDone_; }

    /// For what this class does not offer.
    ssl_st* native() const noexcept { return ssl_.get(); }

private:
    void expectHost(std::string host);
    template <typename Call>
    bool attempt(Call call);
    std::string whyItFailed() const;

    SslContext context_;
    Wire wire_;
    std::unique_ptr<ssl_st, void (*)(ssl_st*)> ssl_;
    std::exception_ptr failure_;
    bool established_ = false;
    bool inboundDone_ = false;
};

}  // namespace eddy::detail
