#pragma once

#include <chrono>
#include <concepts>
#include <cstdint>
#include <memory>
#include <string>
#include <utility>

#include <eddy/bootstrap.hpp>
#include <eddy/coroutine.hpp>
#include <eddy/detail/conversation_end.hpp>

namespace eddy {

/// A connection as a coroutine sees it: the messages that reach the end of its pipeline, and a way
/// to write. It turns on half-closure. It is for the channel's loop only, but any thread may move
/// it or destroy it. It must outlive the reads and writes that are waiting on it.
///
/// While no coroutine awaits a message, reading is paused, and a reply counts as owed (see
/// OwedReply). So to end the connection from the coroutine, use the functions here. The channel's
/// own graceful endings would wait for the coroutine that was waiting for them.
class Conversation {
public:
    /// How long the peer has to take the last of the output and end its stream, unless you say.
    static constexpr std::chrono::seconds kCloseTimeout{30};

    /// Awaited, these connect as `bootstrap.connect` does, and miss no message. The bootstrap's
    /// handler adds the codecs. It must be a `Bootstrap{currentLoop()}`: with another loop they
    /// throw std::logic_error. Any thread may make one.
    static Coroutine<Conversation> connect(Bootstrap bootstrap, SocketAddress address);
    static Coroutine<Conversation> connect(Bootstrap bootstrap, std::string host,
                                           std::uint16_t port);

    /// Takes over what reaches the end of `channel`'s pipeline from now on. Throws std::logic_error
    /// off the channel's loop, and ClosedChannelException if the channel has closed.
    explicit Conversation(Channel& channel) : Conversation{channel, {}} {}

    Conversation(Conversation&& other) noexcept = default;
    Conversation& operator=(Conversation&& other) noexcept;

    /// Closes as `close` does, without waiting. But if an exception or a cancel destroys it before
    /// any `close`, the peer gets a reset.
    ~Conversation();

    Channel& channel() const;

    /// Awaited, gives the next message as a `std::optional<T>`, which is empty if the peer has
    /// ended its stream or a drain has begun. `T` may be Message, for a message of any type.
    ///
    /// It throws an error that reached the end of the pipeline, such as a reset's, in its place
    /// among the messages; MessageTypeException for a message that is not a `T`; and
    /// std::logic_error if another read is waiting. After a close with no clean end, every read
    /// throws ClosedChannelException at once. A read that is cancelled loses nothing.
    template <typename T>
    detail::NextAwaiter<T> next() {
        return {channel(), *end_->inlet};
    }

    /// The same, for a message that must come. It gives a `T`, and takes even a clean end for a
    /// ClosedChannelException.
    template <typename T>
    detail::ReadAwaiter<T> read() {
        return {channel(), *end_->inlet};
    }

    /// Once `next` has given nothing: true if that was the peer's own end of stream, and false if a
    /// drain came first, so that the peer may have had more to say.
    bool isInputWhole() const;

    /// Awaited, waits until the channel is writable, and then writes. A flush follows by itself,
    /// once the loop has control again. It throws what an encoder throws, or
    /// ClosedChannelException. A write that is cancelled writes nothing. Several may wait at once.
    template <std::convertible_to<Message> Value>
    detail::WriteAwaiter write(Value&& message) {
        return {channel(), *end_->outlet, std::forward<Value>(message)};
    }

    /// Sends what has been written and then an end of stream. Reading goes on.
    ChannelFuture shutdownOutput();

    /// Drops the input, and closes as `closeGracefully` does. The future says whether the peer has
    /// had all that was written.
    ChannelFuture close(Delay timeout = kCloseTimeout);

private:
    friend class CoroutineHandler;

    /// Its handler goes behind the one of that name, or with no name last.
    Conversation(Channel& channel, const std::string& behind);

    static Coroutine<Conversation> overWhenConnected(ChannelFuture connecting);

    std::shared_ptr<Channel> channel_;
    std::shared_ptr<detail::ConversationEnd> end_;
};

}  // namespace eddy
