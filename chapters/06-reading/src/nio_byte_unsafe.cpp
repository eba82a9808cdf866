#include <eddy/detail/nio_byte_unsafe.hpp>
#include <eddy/detail/trace.hpp>
#include <eddy/pooled_byte_buf_allocator.hpp>
#include <eddy/read_options.hpp>

namespace eddy::detail {

NioByteUnsafe::NioByteUnsafe(Channel& channel, NioTransport& transport) noexcept
    : channel_{&channel}, transport_{&transport} {
    channel.unsafe().allocator = &PooledByteBufAllocator::instance();
}

void NioByteUnsafe::read() {
    bool endOfStream = false;
    std::exception_ptr error;
    try {
        endOfStream = readBatch();
    } catch (...) {
        error = std::current_exception();
    }
    transport_->listener().onReadComplete();  // even if nothing was read, or the read failed
    if (error) {
        transport_->listener().onError(error);
    }
    if (endOfStream || error) {
        closeOnRead();
    }
}

bool NioByteUnsafe::readBatch() {
    // lab: begin readBatch
    std::size_t total = 0;
    ReadResult result;
    for (int reads = 0; reads < size_.limits().maxMessagesPerRead(); ++reads) {
        ByteBuf buffer = channel_->alloc().buffer(size_.guess());
        result = transport_->socket().read(buffer.writable());
        EDDY_TRACE("recv", {"channel", channel_->id()}, {"bytes", result.bytes},
                   {"room", buffer.capacity()});
        if (result.bytes == 0) {
            break;
        }
        buffer.commit(result.bytes);
        total += result.bytes;
        const bool filled = buffer.writableBytes() == 0;
        if (filled) {
            size_.record(result.bytes);  // more is probably waiting, so grow within this pass
        }
        transport_->deliver(std::move(buffer));
        // A buffer with room left means an empty socket. Reading again would only say EAGAIN.
        if (!filled || !transport_->continueReading()) {
            break;
        }
    }
    size_.record(total);
    return result.endOfStream;
    // lab: end readBatch
}

void NioByteUnsafe::closeOnRead() {
    // lab: begin closeOnRead
    if (!allowHalfClosure_ || !transport_->isOpen()) {
        transport_->close();
    } else if (!std::exchange(inputShutdown_, true)) {
        channel_->pipeline().fireUserEventTriggered(ChannelInputShutdownEvent{});
    } else {
        // A socket at the end of its stream is readable for ever, so we must stop asking.
        inputEnded_ = transport_->pauseReading();
        channel_->pipeline().fireUserEventTriggered(ChannelInputShutdownReadComplete{});
    }
    // lab: end closeOnRead
}

}  // namespace eddy::detail
