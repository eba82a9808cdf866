#include <eddy/detail/nio_message_unsafe.hpp>
#include <eddy/detail/nio_socket_transport.hpp>
#include <eddy/nio_socket_channel.hpp>

namespace eddy {

NioSocketChannel::NioSocketChannel(detail::AcceptedSocket accepted)
    : Channel{std::in_place_type<detail::NioSocketTransport>, std::move(accepted)} {}

NioServerSocketChannel::NioServerSocketChannel()
    : ServerChannel{std::in_place_type<detail::NioMessageUnsafe>, makeChild<NioSocketChannel>} {}

}  // namespace eddy
