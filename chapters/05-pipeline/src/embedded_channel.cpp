#include <eddy/detail/embedded_parts.hpp>
#include <eddy/embedded_channel.hpp>

namespace eddy {
namespace detail {

/// The Channel inside an EmbeddedChannel. It keeps what reaches the tail.
class EmbeddedCore final : public Channel {
public:
    EmbeddedCore() : Channel{std::in_place_type<EmbeddedTransport>} {}

    EmbeddedTransport& transport() noexcept { return static_cast<EmbeddedTransport&>(unsafe()); }
    EmbeddedWriter& writer() noexcept { return transport().writer(); }

    void requireOpen() const {
        if (!isOpen()) {
            throw ClosedChannelException{};
        }
    }

    void rethrowUnhandled() {
        if (unhandled_) {
            std::rethrow_exception(std::exchange(unhandled_, nullptr));
        }
    }

    const std::shared_ptr<EmbeddedEventLoop> loop = std::make_shared<EmbeddedEventLoop>();
    std::deque<Message> received;

private:
    void onUnhandledMessage(Message&& message) override { received.push_back(std::move(message)); }

    void onUnhandledException(const std::exception_ptr& cause) override {
        if (unhandled_) {
            Channel::onUnhandledException(cause);
        } else {
            unhandled_ = cause;
        }
    }

    std::exception_ptr unhandled_;
};

}  // namespace detail

std::shared_ptr<detail::EmbeddedCore> EmbeddedChannel::makeCore() {
    // Handlers may hold shares of the channel. When ours goes, it ends as a real one would.
    const auto core = std::make_shared<detail::EmbeddedCore>();
    return {core.get(), [core](detail::EmbeddedCore*) {
                core->unsafe().close();
                core->loop->terminate();
            }};
}

void EmbeddedChannel::start() {
    core_->unsafe().registerChannel(*core_->loop);
    runPendingTasks();
}

Channel& EmbeddedChannel::channel() noexcept {
    return *core_;
}

bool EmbeddedChannel::fireAll(std::span<Message> messages) {
    core_->requireOpen();
    for (Message& message : messages) {
        core_->unsafe().deliver(std::move(message));
    }
    core_->unsafe().owner().onReadComplete();
    runPendingTasks();
    return !core_->received.empty();
}

bool EmbeddedChannel::writeAll(std::span<Message> messages) {
    core_->requireOpen();
    for (Message& message : messages) {
        core_->write(std::move(message));
    }
    core_->flush();
    runPendingTasks();
    return !core_->writer().sent().empty();
}

std::optional<Message> EmbeddedChannel::next(End end) {
    std::deque<Message>& messages = end == End::Tail ? core_->received : core_->writer().sent();
    if (messages.empty()) {
        return std::nullopt;
    }
    std::optional<Message> first{std::in_place, std::move(messages.front())};
    messages.pop_front();
    return first;
}

void EmbeddedChannel::runPendingTasks() {
    core_->loop->runUntilIdle();
    core_->rethrowUnhandled();
}

void EmbeddedChannel::advanceTimeBy(Delay step) {
    core_->loop->advanceTo(step.after(core_->loop->now()));
    core_->rethrowUnhandled();
}

void EmbeddedChannel::receive(Message&& message) {
    core_->requireOpen();
    core_->transport().receive(std::move(message));
}

void EmbeddedChannel::peerEndsStream() {
    core_->transport().receiveEndOfStream();
    runPendingTasks();
}

void EmbeddedChannel::setPeerReading(bool reading) {
    core_->writer().setPeerReading(reading);
    runPendingTasks();
}

void EmbeddedChannel::setWritable(bool writable) {
    core_->writer().setBlocked(!writable);
    runPendingTasks();
}

bool EmbeddedChannel::isReading() const noexcept {
    return core_->transport().isReading();
}

EmbeddedChannel::Ending EmbeddedChannel::ending() const noexcept {
    if (core_->transport().wasReset()) {
        return Ending::Reset;
    }
    return core_->isOpen() && !core_->writer().isOutputShutdown() ? Ending::None
                                                                  : Ending::EndOfStream;
}

bool EmbeddedChannel::finish() {
    core_->close();
    runPendingTasks();
    return !core_->received.empty() || !core_->writer().sent().empty();
}

}  // namespace eddy
