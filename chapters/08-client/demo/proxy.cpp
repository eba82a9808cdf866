#include "proxy.hpp"

#include <eddy/bootstrap.hpp>
#include <eddy/log.hpp>
#include <eddy/nio_socket_channel.hpp>
#include <eddy/read_options.hpp>

#include "basic_handlers.hpp"
#include "relay.hpp"

namespace eddy::ch08 {
namespace {

void relayTo(Channel& channel, std::shared_ptr<Channel> other) {
    channel.setOption(option::kAllowHalfClosure, true);
    channel.pipeline().addLast<Relay>(std::move(other)).addLast<ch05::CloseOnError>();
}

}  // namespace

void addProxy(Channel& client, const Target& target) {
    const std::shared_ptr<Channel> front = client.shared_from_this();
    // The client's own loop, so that there are no locks and no hops.
    const ChannelFuture connecting = Bootstrap{client.eventLoop()}
                                         .channel<NioSocketChannel>()
                                         .option(option::kConnectTimeout, target.connectTimeout)
                                         .handler([front](Channel& back) { relayTo(back, front); })
                                         .connect(target.host, target.port);
    relayTo(client, connecting.channel());

    // Until there is somewhere to send them, the client's bytes wait in the kernel.
    connecting.addListener(
        [front, pause = client.pauseReading()](const ChannelFuture& result) mutable {
            if (!result.isSuccess() && front->isOpen()) {
                detail::log(LogLevel::Warning, "closed a client: " + describe(result.cause()));
                front->close();
            }
            pause.release();
        });
}

}  // namespace eddy::ch08
