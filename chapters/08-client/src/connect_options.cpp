#include <eddy/channel.hpp>
#include <eddy/connect_options.hpp>

namespace eddy::option {
namespace {

std::optional<Delay>& timeoutOf(Channel& channel) {
    if (channel.unsafe().connect == nullptr) {
        throw std::invalid_argument{"it applies only to a channel made by a Bootstrap"};
    }
    return channel.attr(AttributeKey<Delay>{"eddy.connectTimeout"});
}

}  // namespace

constinit const ChannelOption<Delay> kConnectTimeout{
    "kConnectTimeout", [](Channel& channel, const Delay& timeout) { timeoutOf(channel) = timeout; },
    [](Channel& channel) { return timeoutOf(channel).value_or(std::chrono::seconds{30}); }};

}  // namespace eddy::option
