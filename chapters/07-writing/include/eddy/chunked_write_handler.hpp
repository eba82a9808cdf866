#pragma once

#include <concepts>
#include <list>
#include <memory>
#include <optional>

#include <eddy/channel.hpp>
#include <eddy/owed_reply.hpp>

namespace eddy {

/// A reply that is made a piece at a time, as the peer takes it. Write one as you would any
/// message, with a ChunkedWriteHandler nearer the head:
///
///     ctx.write(ChunkedInput{[left = size]() mutable -> std::optional<ByteBuf> { ... }});
///
/// The function returns the next chunk, of any type that can be written there, or nothing at the
/// end. It runs on the channel's loop, so it must not block. About 16 KiB makes a good chunk.
class ChunkedInput {
public:
    template <std::invocable NextChunk>
    explicit ChunkedInput(NextChunk next)
        : next_{[next = std::move(next)](std::optional<Message>& chunk) mutable {
              if (auto made = next()) {
                  chunk.emplace(std::move(*made));
              }
          }} {}

private:
    friend class ChunkedWriteHandler;

    /// It makes one chunk ahead, so that the last is known to be the last when it is written.
    bool hasMore();
    Message take();

    detail::UniqueFunction<std::optional<Message>&> next_;
    std::optional<Message> ahead_;
};

/// Sends each ChunkedInput that is written, with no need of a flush. It keeps about the low-water
/// mark's worth of chunks in memory, and makes at most that much in a pass, so that a fast reader
/// cannot starve the loop's other channels. It belongs on the loop.
///
/// A stream is an owed reply. Its promise succeeds when the kernel has the last chunk. If its
/// function throws or a chunk cannot be written, the promise fails and the peer gets a reset.
///
/// Later writes wait their turn, and count towards the water marks. Anything but bytes or a string
/// counts as the whole high-water mark, so the channel is unwritable until its turn has come.
class ChunkedWriteHandler final : public ChannelHandler {
public:
    void handlerAdded(ChannelHandlerContext& ctx) override;
    void handlerRemoved(ChannelHandlerContext& ctx) override;
    void write(ChannelHandlerContext& ctx, Message&& message,
               const ChannelPromise& promise) override;

private:
    struct Entry {
        Message message;
        ChannelPromise promise;
        std::size_t counted = 0;
    };

    void begin(ChannelHandlerContext& ctx, Entry&& stream);
    void takeTurnAfterThisPass(ChannelHandlerContext& ctx);
    void takeTurn(ChannelHandlerContext& ctx);
    void finish(ChannelHandlerContext& ctx);
    void giveUp(ChannelHandlerContext& ctx, const std::exception_ptr& cause);

    std::shared_ptr<Entry> current_;  // whatever goes on later checks that this is still there
    std::list<Entry> waiting_;
    OwedReply owed_;  // from the start of a stream until nothing waits
};

}  // namespace eddy
