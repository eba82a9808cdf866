#pragma once

#include <eddy/detail/uring_reader.hpp>
#include <eddy/detail/uring_writer.hpp>
#include <eddy/pooled_byte_buf_allocator.hpp>

namespace eddy::detail {

/// The transport of a connection on a ring: a reader and a writer, which meet only when a send
/// fails.
class UringStream : public UringTransport {
public:
    /// If `accepted` has a socket, it is active from birth.
    UringStream(TransportOwner& owner, AcceptedSocket accepted);

    void serve(OptionRequest& request) override;
    Writer& writer() noexcept final { return writer_; }
    bool isInputShutdown() const noexcept final { return reader_.isInputShutdown(); }
    std::size_t unreadBytes() const noexcept final;

    ByteBufAllocator& allocator() const noexcept final {
        return PooledByteBufAllocator::instance();
    }

protected:
    bool prepare() override;
    void report() override;
    bool hasOperationInKernel() const noexcept override;

private:
    void dropInput() noexcept final { reader_.drop(); }
    bool mustCloseForSend() const noexcept;

    UringReader reader_{*this};
    UringWriter writer_{*this};
};

}  // namespace eddy::detail
