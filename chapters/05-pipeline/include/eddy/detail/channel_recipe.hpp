#pragma once

#include <functional>
#include <memory>
#include <vector>

#include <eddy/channel.hpp>
#include <eddy/channel_initializer.hpp>

namespace eddy::detail {

/// What a bootstrap does to each new channel before it is registered. A copy is independent.
class ChannelRecipe {
public:
    template <typename T>
    void addOption(const ChannelOption<T>& option, T value) {
        steps_.emplace_back(
            [option, value](Channel& channel) { channel.setOption(option, value); });
    }

    template <typename T>
    void addAttribute(const AttributeKey<T>& key, T value) {
        steps_.emplace_back(
            [key, value = std::move(value)](Channel& channel) { channel.attr(key) = value; });
    }

    void setInitializer(ChannelInitializer::Function initChannel);
    bool hasInitializer() const noexcept { return initializer_.has_value(); }

    void applyTo(Channel& channel) const;

    /// Applies the recipe and registers the promise's channel with `loop`. Then it runs
    /// `operation` there, in a task of its own. A failure on the way fails the promise.
    void launch(const ChannelPromise& promise, EventLoop& loop, Task operation) const;

private:
    std::vector<std::function<void(Channel&)>> steps_;
    std::optional<NewHandler> initializer_;
};

/// Makes one kind of channel.
using ChannelFactory = std::shared_ptr<Channel> (*)();

}  // namespace eddy::detail
