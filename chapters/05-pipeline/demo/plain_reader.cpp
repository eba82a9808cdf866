#include "plain_reader.hpp"

namespace eddy::ch05 {

void PlainReader::read() {
    constexpr std::size_t kBufferSize = 65536;
    ByteBuf buffer = channel_->alloc().buffer(kBufferSize);
    detail::ReadResult result;
    std::exception_ptr error;
    try {
        result = transport_->socket().read(buffer.writable());
    } catch (const std::system_error&) {
        error = std::current_exception();
    }
    if (result.bytes > 0) {
        buffer.commit(result.bytes);
        transport_->deliver(std::move(buffer));
    }
    transport_->listener().onReadComplete();
    if (error) {
        transport_->listener().onError(error);
    }
    if (error || result.endOfStream) {
        transport_->close();
    }
}

}  // namespace eddy::ch05
