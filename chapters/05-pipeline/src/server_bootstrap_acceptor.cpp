#include <eddy/detail/server_bootstrap_acceptor.hpp>
#include <eddy/log.hpp>

namespace eddy::detail {

// lab: begin hand-over
void ServerBootstrapAcceptor::channelRead(ChannelHandlerContext& /*ctx*/, Message&& message) {
    Channel& child = *message.as<std::shared_ptr<Channel>>();
    try {
        childRecipe_.applyTo(child);
    } catch (...) {
        child.unsafe().close();
        log(LogLevel::Warning, "closed the accepted channel " + std::to_string(child.id()) + ": " +
                                   describe(std::current_exception()));
        return;
    }
    child.unsafe().registerChannel(workers_->next());  // from here the child is the worker's
}
// lab: end hand-over

}  // namespace eddy::detail
