#include "acceptor.hpp"

#include <eddy/errors.hpp>
#include <eddy/log.hpp>

#include "loop_probes.hpp"

namespace eddy::ch04 {

Acceptor::Acceptor(EventLoopGroup& workers, Settings settings)
    : workers_{detail::chooserOf(workers)},
      settings_{std::move(settings)},
      transport_{*this,
                 [this](detail::AcceptedSocket accepted) {
                     return std::make_shared<EchoChild>(std::move(accepted), settings_.narrate);
                 },
                 settings_.pauseAfterError} {}

SocketAddress Acceptor::listen(EventLoop& boss, const SocketAddress& address) {
    const Promise<void> registered{boss};
    transport_.registerChannel(boss, registered);
    ch02::resultOf(registered.future());

    const Promise<void> bound{boss};
    ch02::runOn(boss, [&] { transport_.bind(address, bound); });
    ch02::resultOf(bound.future());
    return transport_.localAddress();
}

// lab: begin hand-over
void Acceptor::onActive() {
    settings_.narrate("doBeginRead: the bound listener asks for connections");
    transport_.beginRead();
}

void Acceptor::onRead(Message&& message) {
    EventLoop& worker = workers_->next();
    settings_.narrate("accept: a child, for " + worker.name());
    message.as<std::shared_ptr<EchoChild>>()->registerChannel(worker);
}
// lab: end hand-over

void Acceptor::onError(const std::exception_ptr& cause) {
    addToLog(LogLevel::Warning, "cannot accept: " + describe(cause));
}

}  // namespace eddy::ch04
