#pragma once

#include <list>
#include <memory>

#include <eddy/channel.hpp>
#include <eddy/file_region.hpp>
#include <eddy/owed_reply.hpp>

namespace eddy {

/// Sends each FileRegion that is written, with no need of a flush. The HTTP codecs add one when
/// they need it. It belongs on the loop, which waits whenever the disk has to be read.
///
/// If it is first in a socket's pipeline, it uses `sendfile`. Anywhere else it reads the file a
/// piece at a time, so that the handlers before it see every byte.
///
/// What is left of a region counts towards the water marks. Later writes wait their turn, and a
/// region among them makes the channel unwritable, so that few files are open at once.
///
/// A region is an owed reply. Its promise succeeds when the kernel has the last byte. If the file
/// shrinks or cannot be read, the promise fails and the peer gets a reset.
class FileRegionHandler final : public ChannelHandler {
public:
    void handlerAdded(ChannelHandlerContext& ctx) override;
    void handlerRemoved(ChannelHandlerContext& ctx) override;
    void write(ChannelHandlerContext& ctx, Message&& message,
               const ChannelPromise& promise) override;

private:
    struct Write {
        Message message;
        ChannelPromise promise;
        std::size_t counted;
    };

    void goOnAfter(ChannelHandlerContext& ctx, ByteBuf bytes);
    void goOnAfterThisPass(ChannelHandlerContext& ctx);
    void sendSome(ChannelHandlerContext& ctx);
    void recount(ChannelHandlerContext& ctx);
    void finishRegion(ChannelHandlerContext& ctx);
    void failAll(ChannelHandlerContext& ctx, const std::exception_ptr& cause);

    std::list<Write> queue_;  // the region that is being sent, and what waits behind it
    // Held until nothing waits. Whatever goes on later checks that it is still there.
    std::shared_ptr<OwedReply> owed_;
};

}  // namespace eddy
