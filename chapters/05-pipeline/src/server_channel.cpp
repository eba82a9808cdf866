#include <eddy/detail/nio_message_unsafe.hpp>
#include <eddy/server_channel.hpp>

namespace eddy {

ServerChannel::ServerChannel(ChildFactory makeChild) {
    unsafe().transport = std::make_unique<detail::NioMessageUnsafe>(head(), makeChild);
    unsafe().writer = std::make_unique<detail::Writer>();
}

}  // namespace eddy
