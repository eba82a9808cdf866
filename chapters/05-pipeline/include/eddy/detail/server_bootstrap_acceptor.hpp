#pragma once

#include <memory>

#include <eddy/detail/channel_recipe.hpp>
#include <eddy/detail/round_robin.hpp>

namespace eddy::detail {

/// The last handler of a server channel. It sets each child up and gives it to a worker.
class ServerBootstrapAcceptor final : public ChannelHandler {
public:
    ServerBootstrapAcceptor(std::shared_ptr<RoundRobin> workers, ChannelRecipe childRecipe) noexcept
        : workers_{std::move(workers)}, childRecipe_{std::move(childRecipe)} {}

    void channelRead(ChannelHandlerContext& ctx, Message&& message) override;

private:
    const std::shared_ptr<RoundRobin> workers_;
    const ChannelRecipe childRecipe_;
};

}  // namespace eddy::detail
