#include <eddy/channel.hpp>
#include <eddy/detail/nio_message_unsafe.hpp>
#include <eddy/detail/option_target.hpp>

namespace eddy::option {
namespace {

detail::NioMessageUnsafe& listenerOf(Channel& channel) {
    return detail::optionTarget<detail::NioMessageUnsafe>(channel.unsafe().transport);
}

}  // namespace

constinit const ChannelOption<bool> kAutoRead{
    "kAutoRead", [](Channel& channel, const bool& on) { channel.setAutoRead(on); },
    [](Channel& channel) { return channel.isAutoRead(); }};

constinit const ChannelOption<int> kBacklog{
    "kBacklog",
    [](Channel& channel, const int& backlog) {
        if (backlog < 0) {
            throw std::invalid_argument{"it cannot be negative"};
        }
        listenerOf(channel).setBacklog(backlog);
    },
    [](Channel& channel) { return listenerOf(channel).backlog(); }};

}  // namespace eddy::option
