#include <eddy/detail/nio_byte_unsafe.hpp>
#include <eddy/detail/trace.hpp>

namespace eddy::detail {

void NioByteUnsafe::serve(OptionRequest& request) {
    size_.serve(request);
    halfClosure_.serve(request);
    NioTransport::serve(request);
}

// lab: begin reading
void NioByteUnsafe::onReadable() {
    beginReadPass();
    bool endOfStream = false;
    std::exception_ptr error;
    try {
        endOfStream = readBatch();
    } catch (...) {
        error = std::current_exception();
    }
    owner().onReadComplete();  // even if nothing was read, or the read failed
    if (error) {
        markCut();
        owner().onError(error);
        close();  // even with half-closure allowed: input that was cut off has not ended
    } else if (endOfStream && !writeFailed_) {
        halfClosure_.closeOnRead(*this);
    }
    endReadPass();
}

bool NioByteUnsafe::readBatch() {
    std::size_t total = 0;
    ReadResult result;
    for (int reads = 0; reads < size_.limits().maxMessagesPerRead(); ++reads) {
        ByteBuf buffer = allocator().buffer(size_.guess());
        result = socket().read(buffer.writable());
        EDDY_TRACE("recv", {"channel", id()}, {"bytes", result.bytes}, {"room", buffer.capacity()});
        if (result.bytes == 0) {
            break;
        }
        buffer.commit(result.bytes);
        total += result.bytes;
        const bool filled = buffer.writableBytes() == 0;
        if (filled) {
            size_.record(result.bytes);  // more is probably waiting, so grow within this pass
        }
        deliver(std::move(buffer));
        // A buffer with room left means an empty socket. Reading again would only say EAGAIN.
        if (!filled || !continueReading()) {
            break;
        }
    }
    size_.record(total);
    return result.endOfStream;
}
// lab: end reading

// A peer often says why before it resets, and the kernel keeps that for us.
void NioByteUnsafe::closeAfterLastInput(const std::exception_ptr& cause) {
    if (!isReading() || unreadBytes() == 0) {
        close({}, cause);
        return;
    }
    writeFailed_ = true;  // that call took the socket's error, so a read would find a clean end
    invokeLater([this, cause] {  // later, since the writer may be in a callback
        while (isReading() && unreadBytes() > 0) {
            onReadable();
        }
        close({}, cause);
    });
}

}  // namespace eddy::detail
