#pragma once

#include <cstdint>
#include <exception>
#include <list>
#include <optional>

#include <eddy/channel.hpp>
#include <eddy/detail/fiber.hpp>
#include <eddy/owed_reply.hpp>

namespace eddy::detail {

/// A conversation's input, from the pipeline to one fiber at a time. The channel's loop only.
///
/// Unless a fiber is waiting here, the channel is paused and a reply is owed.
class Inlet {
public:
    /// How the input has ended: by the peer's end of stream or a drain, or in any other way.
    enum class End : std::uint8_t { Clean, Cut };

    explicit Inlet(ChannelHandlerContext& ctx);

    // The pipeline's side. After the first `end` these do nothing.

    void add(Message&& message);
    void addError(const std::exception_ptr& cause);
    void end(End how);

    // The fiber's side.

    /// Whether `take` may be called. Throws std::logic_error if a fiber is waiting already.
    bool isReady() const;

    /// `reader` is woken when it is. It counts as waiting until `stopWaiting`.
    void wait(Fiber& reader);
    void stopWaiting();

    /// The oldest message, or throws the error that came in its place. Once they have all been
    /// taken, a clean end gives nothing and a cut throws ClosedChannelException.
    std::optional<Message> take();

    // The conversation's side.

    /// Nothing more will be written, so from now on no reply is owed.
    void stopOwing();

    /// Drops what it has and counts as cut. It never pauses the channel or owes a reply again.
    void abandon();

private:
    // lab: begin state
    struct Item {
        Message message;
        std::exception_ptr error;
    };

    bool hasNews() const noexcept { return offered_ != nullptr || !kept_.empty() || end_; }
    void wakeReader();
    void holdUnlessAwaited();
    [[gnu::noinline]] void setHolding(bool hold);
    [[gnu::noinline]] Message takeKept();

    ContextHandle ctx_;
    Message* offered_ = nullptr;  // the argument of the `add` that is running
    std::list<Item> kept_;        // unlike a deque, it takes no memory while it is empty
    std::optional<End> end_;
    Fiber* reader_ = nullptr;
    ReadPause pause_;
    OwedReply reply_;
    bool holding_ = false;
    bool mayOwe_ = true;
    bool abandoned_ = false;
    // lab: end state
};

}  // namespace eddy::detail
