#pragma once

#include <deque>
#include <list>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>

#include <eddy/channel.hpp>
#include <eddy/owed_reply.hpp>

namespace eddy::ch12 {

/// The queues that every worker shares. Any thread. It outlives the loops.
class Queues {
public:
    /// How many queues have a value, or a client that waits for one.
    std::size_t size() const;

    // lab: begin shared
    /// Only `ctx`'s loop may use the rest. It is over once it has been answered or has left.
    struct Waiter {
        ContextHandle ctx;
        std::string queue;
        std::function<void(const std::string*)> answer;  // empty once it is over
    };

    /// `isReturned` is for a value that its waiter could not take.
    void put(const std::string& name, std::string value, bool isReturned = false);

    /// The oldest value. If there is none, `waiter` joins the line.
    std::optional<std::string> takeOrWait(const std::shared_ptr<Waiter>& waiter);

    /// False if it was not in the line, since a value is on its way to it.
    bool withdraw(const std::shared_ptr<Waiter>& waiter);

private:
    /// Only one of the two has anything in it.
    struct Queue {
        std::deque<std::string> values;
        std::list<std::shared_ptr<Waiter>> waiters;
    };

    std::shared_ptr<Waiter> storeOrPick(const std::string& name, const std::string& value,
                                        bool isReturned);
    void dropIfEmpty(const std::string& name);

    mutable std::mutex mutex_;
    std::map<std::string, Queue> queues_;
    // lab: end shared
};

/// Answers PUT and TAKE. It sits between the HoldWhileUnwritable and the Session.
class QueueCommands final : public ChannelHandler {
public:
    explicit QueueCommands(Queues& queues) noexcept : queues_{&queues} {}

    void channelRead(ChannelHandlerContext& ctx, Message&& message) override;

private:
    // lab: begin state
    void handlerRemoved(ChannelHandlerContext& ctx) override;
    void take(ChannelHandlerContext& ctx, std::string queue, Duration patience);
    void finish(ChannelHandlerContext& ctx, const std::string* value);

    std::shared_ptr<Queues::Waiter> waiter_;
    std::optional<Future<void>> timer_;
    ReadPause pause_;
    OwedReply owed_;
    // lab: end state
    Queues* queues_;
};

}  // namespace eddy::ch12
