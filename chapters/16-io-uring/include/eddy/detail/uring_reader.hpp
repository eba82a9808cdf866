#pragma once

#include <cstddef>
#include <exception>
#include <vector>

#include <eddy/detail/half_closure.hpp>
#include <eddy/detail/uring_transport.hpp>
#include <eddy/recv_byte_buf_allocator.hpp>

namespace eddy::detail {

/// A connection's input: a multishot receive, and what that has brought until it is wanted.
class UringReader final : public Operation {
public:
    explicit UringReader(UringTransport& transport) noexcept
        : Operation{transport}, transport_{&transport} {}

    /// The reader's share of `Participant::prepare`.
    bool prepare();

    /// One read pass, if there is something to report and it is wanted.
    void report();

    /// The bytes that have left the socket, and have not been delivered.
    std::size_t heldBytes() const noexcept;

    /// Frees them.
    void drop() noexcept;

    bool isInputShutdown() const noexcept { return halfClosure_.isInputShutdown(); }

    void serve(OptionRequest& request) {
        request.serve(option::kRcvBufAllocator, limits_);
        halfClosure_.serve(request);
    }

private:
    void onResult(const Completion& completion) override;

    UringTransport* transport_;
    RecvByteBufAllocator limits_;
    HalfClosure halfClosure_;

    // lab: begin state
    bool isHolding() const noexcept { return next_ < held_.size(); }
    bool hasNews() const noexcept { return isHolding() || ended_; }
    void deliverSome();
    ByteBuf takeMessage();
    void reportEnd();

    bool ended_ = false;
    std::exception_ptr failure_;  // why, unless it was the end of the stream
    std::vector<ByteBuf> held_;
    std::size_t next_ = 0;
    // lab: end state
};

}  // namespace eddy::detail
