#pragma once

#include <eddy/detail/adaptive_size.hpp>
#include <eddy/detail/half_closure.hpp>
#include <eddy/detail/nio_transport.hpp>
#include <eddy/pooled_byte_buf_allocator.hpp>

namespace eddy::detail {

/// The transport of a connection, as far as reading goes. To read is to receive, and each message
/// is a ByteBuf. Between passes it holds no buffer. A subclass gives it a writer.
class NioByteUnsafe : public NioTransport {
public:
    NioByteUnsafe(TransportOwner& owner, AcceptedSocket accepted)
        : NioTransport{owner, std::move(accepted)} {}

    void serve(OptionRequest& request) override;
    bool isInputShutdown() const noexcept final { return halfClosure_.isInputShutdown(); }

    ByteBufAllocator& allocator() const noexcept final {
        return PooledByteBufAllocator::instance();
    }

    /// For a write that has failed: delivers what has arrived already, and then closes.
    void closeAfterLastInput(const std::exception_ptr& cause);
    bool hasWriteFailed() const noexcept { return writeFailed_; }

private:
    void onReadable() final;

    // lab: begin steps
    /// Returns whether it came to the end of the stream.
    bool readBatch();
    // lab: end steps

    AdaptiveSize size_;
    HalfClosure halfClosure_;
    bool writeFailed_ = false;
};

}  // namespace eddy::detail
