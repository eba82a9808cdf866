#pragma once

#include <eddy/channel.hpp>

namespace eddy {

/// Closes `channel` once the kernel has taken everything that has been written so far. It waits
/// as long as the peer makes it; a plain `close` in the meantime still closes at once. Any thread.
ChannelFuture closeAfterFlush(Channel& channel);

/// For a peer that sends its requests, ends its stream and then reads the replies. It turns on
/// half-closure, and at the end of the input calls `closeAfterFlush`. Add it last, on the loop.
class CloseAfterLastReply final : public ChannelHandler {
public:
    bool isSharable() const noexcept override { return true; }
    void handlerAdded(ChannelHandlerContext& ctx) override;
    void userEventTriggered(ChannelHandlerContext& ctx, Message&& event) override;
};

}  // namespace eddy
