#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <utility>

#include <eddy/channel.hpp>

namespace eddy {

namespace detail {
class EmbeddedCore;
}

/// A channel for testing handlers, with no socket, no thread and a clock that stands still. It is
/// active from the start, and only the thread that made it may use it.
///
/// It takes every option. It acts on kAutoRead, kAllowHalfClosure and kWriteBufferWaterMark, and
/// only remembers the others.
///
/// Tasks run at the end of each call that drives it, and those calls then rethrow the first
/// exception that reached the tail.
class EmbeddedChannel {
public:
    /// Takes the handlers from head to tail, each a `shared_ptr` or a `unique_ptr`.
    template <std::convertible_to<detail::NewHandler>... Handlers>
    explicit EmbeddedChannel(Handlers&&... handlers) : core_{makeCore()} {
        (pipeline().addLast(std::forward<Handlers>(handlers)), ...);
        start();
    }

    EmbeddedChannel(const EmbeddedChannel&) = delete;
    EmbeddedChannel& operator=(const EmbeddedChannel&) = delete;
    ~EmbeddedChannel() = default;

    Channel& channel() noexcept;
    ChannelPipeline& pipeline() noexcept { return channel().pipeline(); }

    /// Fires each message from the head, then one channelReadComplete, reading or not.
    /// Returns whether any message is waiting for `readInbound`.
    template <typename... Values>
    bool writeInbound(Values&&... values) {
        std::array<Message, sizeof...(Values)> messages{Message{std::forward<Values>(values)}...};
        return fireAll(messages);
    }

    /// Writes each message from the tail, then flushes.
    /// Returns whether any message is waiting for `readOutbound`.
    template <typename... Values>
    bool writeOutbound(Values&&... values) {
        std::array<Message, sizeof...(Values)> messages{Message{std::forward<Values>(values)}...};
        return writeAll(messages);
    }

    /// The oldest message that reached the tail, or that was flushed to the head, if there is one.
    /// Throws MessageTypeException if it is not a `T`.
    template <typename T>
    std::optional<T> readInbound() {
        return unwrap<T>(next(End::Tail));
    }

    template <typename T>
    std::optional<T> readOutbound() {
        return unwrap<T>(next(End::Head));
    }

    /// Runs the tasks, and the timers that are due, until none is left.
    void runPendingTasks();

    /// Moves the clock on. Each timer on the way runs at its own deadline.
    void advanceTimeBy(Delay step);

    /// Plays a peer that sends. As in a socket, each message waits while reading is paused, or
    /// while autoRead is off and nobody has called `read()`.
    template <typename... Values>
    void peerSends(Values&&... values) {
        (receive(Message{std::forward<Values>(values)}), ...);
        runPendingTasks();
    }

    /// The end comes behind what it has sent. In a graceful close the peer does this by itself,
    /// once it has seen our own stream end.
    void peerEndsStream();

    /// Plays a peer that stops reading, or starts again. Meanwhile flushed writes wait, their
    /// promises stay pending, and they count towards the water marks.
    void setPeerReading(bool reading);

    /// The same, but the channel is unwritable at once, however little is waiting.
    void setWritable(bool writable);

    /// Whether it would read what the peer sent now.
    bool isReading() const noexcept;

    /// What the peer finds behind the last message that was sent.
    enum class Ending : std::uint8_t { None, EndOfStream, Reset };
    Ending ending() const noexcept;

    /// Closes the channel, and returns whether any message is still waiting at either end.
    bool finish();

private:
    enum class End : bool { Head, Tail };

    static std::shared_ptr<detail::EmbeddedCore> makeCore();
    void start();
    void receive(Message&& message);
    bool fireAll(std::span<Message> messages);
    bool writeAll(std::span<Message> messages);
    std::optional<Message> next(End end);

    template <typename T>
    static std::optional<T> unwrap(std::optional<Message> message) {
        return message ? std::optional<T>{std::move(message->as<T>())} : std::nullopt;
    }

    std::shared_ptr<detail::EmbeddedCore> core_;
};

}  // namespace eddy
