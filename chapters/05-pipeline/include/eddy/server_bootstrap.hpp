#pragma once

#include <cstdint>
#include <memory>
#include <string>

#include <eddy/detail/channel_recipe.hpp>
#include <eddy/event_executor_group.hpp>
#include <eddy/server_channel.hpp>

namespace eddy {

/// Sets up a server. Each `bind` takes a copy of the settings, so the bootstrap can be changed,
/// used again or destroyed afterwards. One thread at a time may use it.
class ServerBootstrap {
public:
    /// A loop of `boss` accepts, and the loops of `workers` take the connections in turn.
    ServerBootstrap(EventLoopGroup& boss, EventLoopGroup& workers) noexcept;

    /// One group does both.
    explicit ServerBootstrap(EventLoopGroup& group) noexcept : ServerBootstrap{group, group} {}

    /// The kind of listening channel. Required.
    template <std::derived_from<ServerChannel> Kind>
    ServerBootstrap& channel() noexcept {
        makeChannel_ = []() -> std::shared_ptr<Channel> { return std::make_shared<Kind>(); };
        return *this;
    }

    /// Fills each accepted channel's pipeline. It runs on several workers at once. Required.
    ServerBootstrap& childHandler(ChannelInitializer::Function initChannel);

    /// Fills the listening channel's pipeline, whose messages are the accepted channels.
    ServerBootstrap& handler(ChannelInitializer::Function initChannel);

    /// For the listening channel.
    template <typename T>
    ServerBootstrap& option(const ChannelOption<T>& option, ChannelOption<T>::Value value) {
        recipe_.addOption(option, std::move(value));
        return *this;
    }

    template <typename T>
    ServerBootstrap& attr(const AttributeKey<T>& key, AttributeKey<T>::Value value) {
        recipe_.addAttribute(key, std::move(value));
        return *this;
    }

    /// For each accepted channel. One that cannot take an option is logged and closed.
    template <typename T>
    ServerBootstrap& childOption(const ChannelOption<T>& option, ChannelOption<T>::Value value) {
        childRecipe_.addOption(option, std::move(value));
        return *this;
    }

    template <typename T>
    ServerBootstrap& childAttr(const AttributeKey<T>& key, AttributeKey<T>::Value value) {
        childRecipe_.addAttribute(key, std::move(value));
        return *this;
    }

    /// Starts to listen; port 0 picks a free one. If the future fails, the channel is closed.
    /// Throws std::logic_error if a required setting is missing.
    ChannelFuture bind(const SocketAddress& address) const;

    /// Uses the host's first address. A name is looked up on the calling thread, which may block,
    /// and throws UnknownHostException if it has none.
    ChannelFuture bind(const std::string& host, std::uint16_t port) const;

private:
    std::shared_ptr<detail::RoundRobin> boss_;
    std::shared_ptr<detail::RoundRobin> workers_;
    detail::ChannelFactory makeChannel_ = nullptr;
    detail::ChannelRecipe recipe_;
    detail::ChannelRecipe childRecipe_;
};

}  // namespace eddy
