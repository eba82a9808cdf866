#include <eddy/detail/uring_client.hpp>
#include <eddy/detail/uring_listener.hpp>
#include <eddy/io_uring_socket_channel.hpp>

namespace eddy {

IoUringSocketChannel::IoUringSocketChannel() : Channel{std::in_place_type<detail::UringClient>} {}

IoUringSocketChannel::IoUringSocketChannel(detail::AcceptedSocket accepted)
    : Channel{std::in_place_type<detail::UringStream>, std::move(accepted)} {}

IoUringServerSocketChannel::IoUringServerSocketChannel()
    : ServerChannel{std::in_place_type<detail::UringListener>, makeChild<IoUringSocketChannel>} {}

}  // namespace eddy
