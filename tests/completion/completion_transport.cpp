#include "completion_transport.hpp"

#include <poll.h>

namespace eddy::testing {
namespace {

/// A real ring says this with each completion.
bool hasInputWaiting(int fd) {
    pollfd waiting{.fd = fd, .events = POLLIN};
    return ::poll(&waiting, 1, 0) == 1;
}

}  // namespace

void CompletionTransport::updateReading() {
    if (!isReading() || std::exchange(inputUnderWay_, true)) {
        return;
    }
    if (arrived_) {
        invokeLater([this] { onInput(); });
    } else {
        submitInput();
    }
}

void CompletionTransport::submitInput() {
    ring_.submitInput({.perform =
                           [this, perform = prepareInput()]() mutable {
                               try {
                                   perform(arrived_.emplace(Input{}));
                               } catch (const std::system_error&) {
                                   arrived_->error = std::current_exception();
                               }
                           },
                       .complete = [this] { onInput(); }});
}

void CompletionTransport::onInput() {
    if (!isReading()) {  // it was asked for before a pause, so it waits until that has ended
        inputUnderWay_ = false;
        return;
    }
    Input input = *std::exchange(arrived_, std::nullopt);
    if (input.message) {
        deliver(std::move(*input.message));
        if (continueReading() && wantsMore(++batchSize_) && hasInputWaiting(fd())) {
            submitInput();
            return;
        }
    }
    batchSize_ = 0;
    endBatch(input);
    inputUnderWay_ = false;
    updateReading();
}

void CompletionTransport::endBatch(const Input& last) {
    owner().onReadComplete();
    if (last.error) {
        owner().onError(last.error);
    }
}

void CompletionTransport::doClose(Task done) {
    Task finish = [this, done = std::move(done)]() mutable {
        socket_.close();
        arrived_.reset();
        done();
    };
    if (isRegistered()) {
        ring_.cancelAll(std::move(finish));
    } else {
        finish();
    }
}

}  // namespace eddy::testing
