#pragma once

#include <chrono>

#include <eddy/detail/farewell.hpp>
#include <eddy/detail/ssl_engine.hpp>

namespace eddy::detail {

/// TLS's farewell: one close_notify, written through `ctx`, which tells the peer that it has had
/// everything. `engine` has finished its handshake, and outlives this. The channel's loop only.
class CloseNotifier final : public Farewell {
public:
    /// How long a `close` waits for the kernel to take the close_notify.
    static constexpr std::chrono::seconds kPatience{3};

    CloseNotifier(ChannelHandlerContext& ctx, SslEngine& engine);

    void say(Ending ending, Task end) override;

    /// Whether this side has asked for either kind of close.
    bool isClosing() const noexcept;

private:
    // lab: begin state
    void notify();
    void giveUpLater();

    ChannelHandlerContext* ctx_;
    SslEngine* engine_;
    bool closing_ = false;
    bool isAllThatWaits_ = false;  // whether the kernel had everything before the close_notify
    // lab: end state
};

}  // namespace eddy::detail
