#include <eddy/detail/channel_recipe.hpp>

namespace eddy::detail {

void ChannelRecipe::setInitializer(ChannelInitializer::Function initChannel) {
    initializer_.emplace(std::make_shared<ChannelInitializer>(std::move(initChannel)),
                         makeName("initializer"));
}

void ChannelRecipe::applyTo(Channel& channel) const {
    if (initializer_) {
        channel.pipeline().addLast(*initializer_);
    }
    for (const auto& step : steps_) {
        step(channel);
    }
}

void ChannelRecipe::launch(const ChannelPromise& promise, EventLoop& loop, Task operation) const {
    const std::shared_ptr<Channel> channel = promise.future().channel();
    try {
        applyTo(*channel);
    } catch (...) {
        channel->unsafe().close();
        promise.tryFailure(std::current_exception());
        return;
    }
    const Promise<void> registered{loop};
    registered.future().addListener(
        [promise, &loop, operation = std::move(operation)](const Future<void>& result) mutable {
            if (result.isSuccess()) {
                invokeLater(loop, std::move(operation));  // later: channelRegistered comes first
            } else {
                promise.tryFailure(result.cause());
            }
        });
    channel->unsafe().registerChannel(loop, registered);
}

}  // namespace eddy::detail
