#pragma once

#include <exception>
#include <memory>
#include <vector>

#include <eddy/channel.hpp>
#include <eddy/detail/fiber.hpp>

namespace eddy::detail {

/// A conversation's output, from any number of fibers to the pipeline. The channel's loop only.
class Outlet {
public:
    explicit Outlet(ChannelHandlerContext& ctx);

    // The fibers' side.

    /// Whether `write` need not wait: the channel is writable, or the write would throw.
    bool isReady() const;

    /// `writer` is woken when it is, after those that were waiting before it.
    void wait(Fiber& writer);
    void stopWaiting(Fiber& writer);

    /// Writes, and sees that a flush follows. Throws what the pipeline refuses the message with, or
    /// ClosedChannelException if the channel has closed or `end` has been called.
    void write(Message&& message);

    // The pipeline's side.

    /// What is written between the first two is a reply, and is flushed by the third.
    void beginRead() noexcept;
    void endRead() noexcept;
    void readComplete();

    /// `isReady()` may have changed.
    void wakeWriters();

    /// Whether `cause` has come from inside `write`, which will then throw it.
    bool claim(const std::exception_ptr& cause);

    // The conversation's side.

    /// Flushes what has been written, and takes no more.
    void end();

private:
    // lab: begin state
    void flushLater();

    ContextHandle ctx_;
    std::vector<Fiber*> writers_;
    std::exception_ptr refusal_;
    // Shared with the task, which may outlive this outlet.
    std::shared_ptr<bool> flushQueued_;
    bool inRead_ = false;
    bool inWrite_ = false;
    bool hasReplies_ = false;
    bool ended_ = false;
    // lab: end state
};

}  // namespace eddy::detail
