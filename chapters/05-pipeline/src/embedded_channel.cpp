#include <eddy/embedded_channel.hpp>

#include "embedded_parts.hpp"

namespace eddy {
namespace detail {

/// The Channel inside an EmbeddedChannel. It keeps what reaches the tail.
class EmbeddedCore final : public Channel {
public:
    EmbeddedCore() {
        unsafe().transport = std::make_unique<EmbeddedTransport>(head());
        unsafe().writer = std::make_unique<EmbeddedWriter>(*this);
    }

    EmbeddedEventLoop& loop() noexcept { return *loop_; }
    Transport& transport() noexcept { return *unsafe().transport; }
    EmbeddedWriter& writer() noexcept { return static_cast<EmbeddedWriter&>(*unsafe().writer); }
    std::deque<Message>& received() noexcept { return received_; }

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

private:
    void onUnhandledMessage(Message&& message) override { received_.push_back(std::move(message)); }

    void onUnhandledException(const std::exception_ptr& cause) override {
        if (unhandled_) {
            Channel::onUnhandledException(cause);
        } else {
            unhandled_ = cause;
        }
    }

    const std::shared_ptr<EmbeddedEventLoop> loop_ = std::make_shared<EmbeddedEventLoop>();
    std::deque<Message> received_;
    std::exception_ptr unhandled_;
};

}  // namespace detail

namespace {

std::optional<Message> takeFirst(std::deque<Message>& messages) {
    if (messages.empty()) {
        return std::nullopt;
    }
    Message first = std::move(messages.front());
    messages.pop_front();
    return std::optional<Message>{std::in_place, std::move(first)};
}

}  // namespace

std::shared_ptr<detail::EmbeddedCore> EmbeddedChannel::makeCore() {
    // Handlers may hold shares of the channel. When ours goes, it ends as a real one would.
    const auto core = std::make_shared<detail::EmbeddedCore>();
    return {core.get(), [core](detail::EmbeddedCore*) {
                core->transport().close();
                core->loop().terminate();
            }};
}

void EmbeddedChannel::start() {
    core_->transport().registerChannel(core_->loop(), {});
    runPendingTasks();
}

Channel& EmbeddedChannel::channel() noexcept {
    return *core_;
}

bool EmbeddedChannel::fireAll(std::span<Message> messages) {
    core_->requireOpen();
    for (Message& message : messages) {
        core_->transport().deliver(std::move(message));
    }
    core_->transport().listener().onReadComplete();
    runPendingTasks();
    return !core_->received().empty();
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

std::optional<Message> EmbeddedChannel::nextInbound() {
    return takeFirst(core_->received());
}

std::optional<Message> EmbeddedChannel::nextOutbound() {
    return takeFirst(core_->writer().sent());
}

void EmbeddedChannel::runPendingTasks() {
    core_->loop().runUntilIdle();
    core_->rethrowUnhandled();
}

void EmbeddedChannel::advanceTimeBy(Delay step) {
    core_->loop().advanceTo(step.after(core_->loop().now()));
    core_->rethrowUnhandled();
}

void EmbeddedChannel::setWritable(bool writable) {
    core_->writer().setWritable(writable);
    runPendingTasks();
}

bool EmbeddedChannel::finish() {
    core_->close();
    runPendingTasks();
    return !core_->received().empty() || !core_->writer().sent().empty();
}

}  // namespace eddy
