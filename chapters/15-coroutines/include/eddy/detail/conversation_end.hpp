#pragma once

#include <coroutine>
#include <optional>
#include <type_traits>
#include <utility>

#include <eddy/channel.hpp>
#include <eddy/detail/inlet.hpp>
#include <eddy/detail/outlet.hpp>

namespace eddy::detail {

/// The handler behind a Conversation. It turns the pipeline's events into calls of an inlet and an
/// outlet, which it has from `handlerAdded` on.
class ConversationEnd final : public ChannelHandler {
public:
    void handlerAdded(ChannelHandlerContext& ctx) override;
    void channelRead(ChannelHandlerContext& ctx, Message&& message) override;
    void channelReadComplete(ChannelHandlerContext& ctx) override;
    void userEventTriggered(ChannelHandlerContext& ctx, Message&& event) override;
    void channelWritabilityChanged(ChannelHandlerContext& ctx) override;
    void exceptionCaught(ChannelHandlerContext& ctx, const std::exception_ptr& cause) override;
    void channelInactive(ChannelHandlerContext& ctx) override;
    void handlerRemoved(ChannelHandlerContext& ctx) override;

    /// No coroutine will read or write again.
    void abandon();
    bool isAbandoned() const noexcept { return abandoned_; }

    /// Whether the peer ended its stream before any drain began.
    bool isInputWhole() const noexcept { return endedByPeer_.value_or(false); }

    std::optional<Inlet> inlet;
    std::optional<Outlet> outlet;

private:
    void endInput(bool byPeer);

    std::optional<bool> endedByPeer_;
    bool abandoned_ = false;
};

/// The part of awaiting a message that needs no type.
class ReadWait : public Awaiter {
public:
    ReadWait(const Channel& channel, Inlet& inlet) noexcept : channel_{&channel}, inlet_{&inlet} {}
    ReadWait(ReadWait&&) noexcept = default;
    ~ReadWait() { stopWaiting(); }

    bool await_ready() const;
    void await_suspend(std::coroutine_handle<> suspended);

protected:
    std::optional<Message> take();
    [[noreturn]] static void throwEndOfInput();

private:
    void stopWaiting();

    const Channel* channel_;
    Inlet* inlet_;
    bool waiting_ = false;
};

template <typename T>
T&& contentsOf(Message& message) {
    if constexpr (std::is_same_v<T, Message>) {
        return std::move(message);
    } else {
        return std::move(message.as<T>());
    }
}

template <typename T>
struct [[nodiscard]] NextAwaiter : ReadWait {
    using ReadWait::ReadWait;

    std::optional<T> await_resume() {
        std::optional<Message> message = take();
        return message ? std::optional<T>{std::in_place, contentsOf<T>(*message)}
                       : std::optional<T>{};
    }
};

template <typename T>
struct [[nodiscard]] ReadAwaiter : ReadWait {
    using ReadWait::ReadWait;

    T await_resume() {
        std::optional<Message> message = take();
        if (!message) {
            throwEndOfInput();
        }
        return contentsOf<T>(*message);
    }
};

class [[nodiscard]] WriteAwaiter : public Awaiter {
public:
    template <typename Value>
    WriteAwaiter(const Channel& channel, Outlet& outlet, Value&& message)
        : channel_{&channel}, outlet_{&outlet}, message_{std::forward<Value>(message)} {}
    WriteAwaiter(WriteAwaiter&&) noexcept = default;
    ~WriteAwaiter() { stopWaiting(); }

    bool await_ready() const;
    void await_suspend(std::coroutine_handle<> suspended);
    void await_resume();

private:
    void stopWaiting();

    const Channel* channel_;
    Outlet* outlet_;
    Message message_;
    Fiber* waiting_ = nullptr;
};

}  // namespace eddy::detail
