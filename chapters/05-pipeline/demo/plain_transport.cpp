#include "plain_transport.hpp"

namespace eddy::ch05 {

void PlainTransport::onReadable() {
    constexpr std::size_t kBufferSize = 65536;
    ByteBuf buffer = allocator().buffer(kBufferSize);
    detail::ReadResult result;
    std::exception_ptr error;
    try {
        result = socket().read(buffer.writable());
    } catch (const std::system_error&) {
        error = std::current_exception();
    }
    if (result.bytes > 0) {
        buffer.commit(result.bytes);
        deliver(std::move(buffer));
    }
    owner().onReadComplete();
    if (error) {
        owner().onError(error);
    }
    if (error || result.endOfStream) {
        close();
    }
}

}  // namespace eddy::ch05
