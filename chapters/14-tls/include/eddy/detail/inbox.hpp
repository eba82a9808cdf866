#pragma once

#include <cstdint>
#include <memory>

#include <eddy/channel.hpp>

namespace eddy::detail {

/// Stands in for the socket, to the handlers behind `ctx`. It keeps decrypted bytes, and then their
/// end, until they are *wanted*: no pause is held, and autoRead is on or a `read` has not been met.
/// The channel's loop only.
///
/// Its handler hands `read` and `channelReadComplete` over to it, and calls `drop` when it is
/// removed.
class Inbox {
public:
    explicit Inbox(ChannelHandlerContext& ctx);

    /// Adds to what is kept, and passes all that on as one message if it is wanted.
    void add(ByteBuf plain);

    /// Nothing will be added after this. The end is acted on in a `channelReadComplete`.
    void end();

    /// From now on it passes on no bytes and no end.
    void drop();

    void read();
    void channelReadComplete();

private:
    // lab: begin state
    enum class End : std::uint8_t { NotYet, Kept, Passed };

    bool isWanted() const;
    bool hasNews() const noexcept { return kept_.isReadable() || end_ == End::Kept; }
    void passBytes();
    void passEnd();
    void lookAgainLater();

    ChannelHandlerContext* ctx_;
    ByteBuf kept_;
    End end_ = End::NotYet;
    bool asked_ = false;  // for one message, with autoRead off
    // Held while a later look is due. That look checks that it is still there.
    std::shared_ptr<bool> nextLook_;
    // lab: end state
};

}  // namespace eddy::detail
