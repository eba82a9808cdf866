#pragma once

#include <array>

#include <eddy/detail/channel_outbound_buffer.hpp>

#include "completion_transport.hpp"

namespace eddy::testing {

/// Lends the flushed bytes to a Ring, and hears later how many it took.
class CompletionWriter final : public detail::ChannelOutboundBuffer {
public:
    explicit CompletionWriter(CompletionTransport& transport) noexcept
        : ChannelOutboundBuffer{transport}, transport_{&transport} {}

    void flush() override {
        addFlush();
        goOn();
    }

    /// It fails what is queued, so it must wait until no buffer is on loan.
    void shutdownOutput(const Promise<void>& promise) override {
        requireOutput();
        if (std::exchange(shuttingDown_, true)) {
            throw ClosedChannelException{"the channel's output is being shut down"};
        }
        shutDown_ = promise;
        goOn();
    }

private:
    void goOn() {
        if (sending_ || isOutputShutdown()) {
            return;
        }
        if (shuttingDown_) {
            transport_->socket().shutdownOutput();
            finishShutdown(shutDown_);
        } else if (flushedCount() > 0 && transport_->isOpen()) {
            sending_ = true;
            const Gathered loan = gather(room_, kMostBytes);
            transport_->ring().submitOutput(
                {.perform = [this, loan] { send(loan.pieces); }, .complete = [this] { onSent(); }});
        }
    }

    void send(std::span<iovec> pieces) {
        try {
            written_ = transport_->socket().write(pieces);
        } catch (const std::system_error&) {
            error_ = std::current_exception();
        }
    }

    void onSent() {
        removeBytes(std::exchange(written_, 0));
        sending_ = false;
        if (error_) {
            transport_->close({}, error_);
        } else {
            goOn();
        }
    }

    static constexpr std::size_t kMostBytes = 65536;

    CompletionTransport* transport_;
    std::array<iovec, 16> room_{};
    std::size_t written_ = 0;
    std::exception_ptr error_;
    Promise<void> shutDown_;
    bool sending_ = false;
    bool shuttingDown_ = false;
};

}  // namespace eddy::testing
