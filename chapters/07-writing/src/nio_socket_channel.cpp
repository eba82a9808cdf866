#include <eddy/detail/nio_byte_unsafe.hpp>
#include <eddy/detail/nio_socket_writer.hpp>
#include <eddy/detail/nio_stream_transport.hpp>
#include <eddy/nio_socket_channel.hpp>

namespace eddy {

NioSocketChannel::NioSocketChannel(detail::AcceptedSocket accepted) {
    detail::assembleStream<detail::NioByteUnsafe, detail::NioSocketWriter>(*this, head(),
                                                                           std::move(accepted));
}

NioServerSocketChannel::NioServerSocketChannel() : ServerChannel{make<NioSocketChannel>} {}

}  // namespace eddy
