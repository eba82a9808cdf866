#pragma once

#include <eddy/channel.hpp>

namespace eddy {

/// Closes `channel` once the kernel has taken what has been written so far, with any stream and any
/// OwedReply. Later writes fail, so a request that no handler has seen yet gets no answer. It waits
/// as long as the peer makes it; a plain `close` in the meantime still closes at once. Any thread.
///
/// Input that has come by then is thrown away. If more comes, the kernel resets the connection, and
/// drops what it has not sent. So for a peer that may still be sending, use `closeGracefully`.
ChannelFuture closeAfterFlush(Channel& channel);

/// For a peer that sends its requests, ends its stream and then reads the replies. It turns on
/// half-closure. At the end of the input it closes, once no reply is owed and nothing is left to
/// send. Add it last, on the loop.
class CloseAfterLastReply final : public ChannelHandler {
public:
    bool isSharable() const noexcept override { return true; }

    void handlerAdded(ChannelHandlerContext& ctx) override;
    void userEventTriggered(ChannelHandlerContext& ctx, Message&& event) override;
};

}  // namespace eddy
