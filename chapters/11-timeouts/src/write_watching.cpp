#include <linux/sockios.h>
#include <netinet/tcp.h>
#include <sys/ioctl.h>

#include <eddy/detail/handler_errors.hpp>
#include <eddy/detail/write_watching.hpp>

namespace eddy::detail {

ChannelPromise unvoid(ChannelHandlerContext& ctx, const ChannelPromise& promise) {
    if (!promise.isVoid()) {
        return promise;
    }
    ChannelPromise real = ctx.newPromise();
    real.future().addListener([](const ChannelFuture& result) {
        if (!result.isSuccess()) {
            failOperation(*result.channel(), {}, result.cause());
        }
    });
    return real;
}

std::optional<Duration> sinceOutputMoved(Channel& channel) {
    if (!channel.inEventLoop()) {
        return std::nullopt;
    }
    // Our own queue is a poor guide. TCP's holds megabytes, and asks for more only when a third of
    // them have gone, so a peer can read for a long time before we send anything.
    const int fd = channel.unsafe().fd();
    int unsent = 0;
    tcp_info info{};
    socklen_t size = sizeof info;
    if (fd >= 0 && ::ioctl(fd, SIOCOUTQNSD, &unsent) == 0 && unsent > 0 &&
        ::getsockopt(fd, IPPROTO_TCP, TCP_INFO, &info, &size) == 0) {
        return std::chrono::milliseconds{info.tcpi_last_data_sent};
    }
    const TimePoint moved = channel.unsafe().writer().lastMoved();
    return moved == TimePoint::min() ? std::nullopt
                                     : std::optional{channel.eventLoop().now() - moved};
}

}  // namespace eddy::detail
