#include <eddy/detail/server_bootstrap_acceptor.hpp>
#include <eddy/log.hpp>

namespace eddy::detail {
namespace {

void logDropped(std::uint64_t channel, const std::exception_ptr& cause) {
    log(LogLevel::Warning,
        "closed the accepted channel " + std::to_string(channel) + ": " + describe(cause));
}

}  // namespace

void ServerBootstrapAcceptor::channelRead(ChannelHandlerContext& /*ctx*/, Message&& message) {
    // lab: begin channelRead
    Channel& child = *message.as<std::shared_ptr<Channel>>();
    try {
        childRecipe_.applyTo(child);
    } catch (...) {
        child.unsafe().transport->close();
        logDropped(child.id(), std::current_exception());
        return;
    }
    const auto registered = Promise<void>::unbound();
    registered.future().addListener([id = child.id()](const Future<void>& result) {
        if (!result.isSuccess()) {
            logDropped(id, result.cause());
        }
    });
    child.unsafe().transport->registerChannel(workers_->next(), registered);
    // lab: end channelRead
}

}  // namespace eddy::detail
