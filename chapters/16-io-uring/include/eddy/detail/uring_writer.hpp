#pragma once

#include <cstddef>
#include <cstdint>
#include <exception>
#include <optional>
#include <vector>

#include <eddy/detail/channel_outbound_buffer.hpp>
#include <eddy/detail/uring_transport.hpp>

namespace eddy::detail {

/// A connection's output. It lends the flushed bytes to the ring, one send at a time, and hears
/// later how many of them went.
class UringWriter final : public ChannelOutboundBuffer, public Operation {
public:
    explicit UringWriter(UringTransport& transport) noexcept
        : ChannelOutboundBuffer{transport}, Operation{transport}, transport_{&transport} {}

    /// It makes no request. `prepare` makes one for all that a pass has flushed.
    void flush() override;

    /// The writer's share of `Participant::prepare`.
    void prepare();

    /// Completes the writes that have gone, and does whatever was waiting for the send to end.
    void report();

    void catchUp() override;
    void shutdownOutput(const Promise<void>& promise) override;
    void failAll(const std::exception_ptr& cause) override;

    /// Why a send failed, if one has. Nothing is sent after that, and the transport will close.
    const std::exception_ptr& failure() const noexcept { return failure_; }

    bool isBackedUp() const noexcept override { return flushedCount() > 0 && isFull_; }
    TimePoint lastMoved() const noexcept override { return lastMoved_; }

    void serve(OptionRequest& request) {
        pending().serve(request);
        request.serve(option::kWriteSpinCount, spinCount_);
    }

private:
    /// What one send gathers, at most: as `gather` counts it, and in up to IOV_MAX pieces.
    static constexpr std::size_t kMostBytes = std::size_t{1} << 20U;

    /// So much pending output is not kept waiting for the end of the pass.
    static constexpr std::size_t kWorthACall = std::size_t{64} << 10U;

    void onResult(const Completion& completion) override;
    bool isFlushing() const noexcept override { return isRemoving_; }

    /// Given. Call it last in `flush`.
    void catchUpIfWorthACall();

    /// These two are given. Call the first as each send is made, and the second if that completes
    /// with a count of bytes.
    void noteOffer(std::size_t bytes) noexcept;
    void noteTaken(std::size_t bytes) noexcept;

    /// `removeBytes`, with `isFlushing()` true meanwhile.
    void removeSent(std::size_t bytes);

    UringTransport* transport_;
    std::exception_ptr failure_;
    TimePoint lastMoved_ = TimePoint::min();
    std::uint64_t offeredInPass_ = 0;
    std::size_t offered_ = 0;
    int spinCount_ = 16;
    bool isFull_ = false;
    bool isRemoving_ = false;

    // lab: begin state
    bool maySend() const noexcept;
    void removeWhatWent();
    void afterLoan(Task then);

    bool isShuttingDown_ = false;
    std::optional<std::size_t> went_;
    std::vector<Task> afterLoan_;
    // lab: end state
};

}  // namespace eddy::detail
