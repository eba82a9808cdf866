#pragma once

#include <eddy/channel.hpp>
#include <eddy/detail/adaptive_size.hpp>
#include <eddy/detail/nio_transport.hpp>

namespace eddy::detail {

/// The reader of a connection. Between passes it holds no buffer.
class NioByteUnsafe final : public Reader {
public:
    /// It also gives the channel the pooled allocator.
    NioByteUnsafe(Channel& channel, NioTransport& transport) noexcept;

    void read() override;

    const RecvByteBufAllocator& sizes() const noexcept { return size_.limits(); }
    void setSizes(const RecvByteBufAllocator& sizes) noexcept { size_ = AdaptiveSize{sizes}; }

    bool allowsHalfClosure() const noexcept { return allowHalfClosure_; }
    void setAllowHalfClosure(bool allow) noexcept { allowHalfClosure_ = allow; }

    bool isInputShutdown() const noexcept { return inputShutdown_; }

private:
    /// Returns whether it came to the end of the stream.
    bool readBatch();
    void closeOnRead();

    Channel* channel_;
    NioTransport* transport_;
    AdaptiveSize size_;
    ReadPause inputEnded_;
    bool allowHalfClosure_ = false;
    bool inputShutdown_ = false;
};

}  // namespace eddy::detail
