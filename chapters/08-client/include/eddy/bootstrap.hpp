#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>

#include <eddy/connect_options.hpp>
#include <eddy/detail/channel_recipe.hpp>
#include <eddy/event_executor_group.hpp>
#include <eddy/nio_socket_channel.hpp>

namespace eddy {

namespace detail {

class Connector;

/// Makes a channel of one kind that can connect.
template <typename Kind>
std::shared_ptr<Channel> newClient() {
    return std::make_shared<Kind>();
}

template <>
std::shared_ptr<Channel> newClient<NioSocketChannel>();

}  // namespace detail

/// Sets up client channels. Each `connect` takes a copy of the settings, so the bootstrap can be
/// changed, used again or destroyed afterwards. Several threads may connect at once, as long as
/// none changes a setting.
class Bootstrap {
public:
    /// The group's loops take the channels in turn.
    explicit Bootstrap(EventLoopGroup& group);

    /// Every channel goes to one loop, such as another channel's `eventLoop()`.
    explicit Bootstrap(EventLoop& loop);

    /// The kind of channel. Required.
    template <std::derived_from<Channel> Kind>
    Bootstrap& channel() noexcept {
        makeChannel_ = &detail::newClient<Kind>;
        return *this;
    }

    /// Fills each channel's pipeline, on that channel's loop. Required.
    Bootstrap& handler(ChannelInitializer::Function initChannel);

    /// Where each channel connects from; port 0 picks a free one. Of a name's addresses, only those
    /// of the same family are tried. With no address, which is the default, the kernel chooses.
    Bootstrap& localAddress(const SocketAddress& address) noexcept;

    template <typename T>
    Bootstrap& option(const ChannelOption<T>& option, ChannelOption<T>::Value value) {
        recipe_.addOption(option, std::move(value));
        return *this;
    }

    template <typename T>
    Bootstrap& attr(const AttributeKey<T>& key, AttributeKey<T>::Value value) {
        recipe_.addAttribute(key, std::move(value));
        return *this;
    }

    /// Starts to connect, and never blocks. The future can be cancelled. If it fails or is
    /// cancelled, the channel is closed. Throws std::logic_error if a required setting is missing.
    ChannelFuture connect(const SocketAddress& address) const;

    /// A name is looked up away from the loop, and its addresses are tried in turn. If none
    /// answers, the future has the last one's failure.
    ChannelFuture connect(const std::string& host, std::uint16_t port) const;

private:
    ChannelFuture launch(std::function<void(detail::Connector&)> start) const;

    std::function<EventLoop&()> nextLoop_;
    detail::ChannelFactory makeChannel_ = nullptr;
    detail::ChannelRecipe recipe_;
    SocketAddress local_;
};

}  // namespace eddy
