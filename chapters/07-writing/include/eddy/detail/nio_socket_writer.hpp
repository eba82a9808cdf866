#pragma once

#include <optional>

#include <eddy/detail/channel_outbound_buffer.hpp>
#include <eddy/detail/gather_limit.hpp>
#include <eddy/detail/nio_transport.hpp>

namespace eddy::detail {

/// The writer of a connection: it moves bytes from the outbound buffer to the socket.
class NioSocketWriter final : public Writer {
public:
    NioSocketWriter(Channel& channel, NioTransport& transport) noexcept
        : channel_{&channel}, transport_{&transport}, buffer_{channel} {}

    void write(Message&& message, const Promise<void>& promise) override;
    void flush() override;
    void onWritable() override { sendFlushed(); }
    void failAll(const std::exception_ptr& cause) override { buffer_.failAll(cause); }
    void shutdownOutput(const Promise<void>& promise) override;

    bool isWritable() const noexcept override { return buffer_.pending().isWritable(); }
    std::size_t pendingBytes() const noexcept override { return buffer_.pending().total(); }
    void onWriteQueued(std::size_t size) override { pending().add(size + kTaskOverhead); }
    void onWriteFinished(std::size_t size) override { pending().subtract(size + kTaskOverhead); }

    PendingBytes& pending() noexcept { return buffer_.pending(); }

    int spinCount() const noexcept { return spinCount_; }
    void setSpinCount(int spins);

private:
    /// What a write counts for besides its bytes while it is between threads.
    static constexpr std::size_t kTaskOverhead = 32;

    void sendFlushed();
    void doWrite();
    bool writeOnce();
    std::size_t gatherLimit();
    void continueLater();

    Channel* channel_;
    NioTransport* transport_;
    ChannelOutboundBuffer buffer_;
    std::optional<GatherLimit> gatherLimit_;
    int spinCount_ = 16;
    bool inFlush_ = false;
    bool continuationQueued_ = false;
    bool outputShutdown_ = false;
};

}  // namespace eddy::detail
