#include "batcher.hpp"

#include <deque>
#include <mutex>
#include <optional>
#include <utility>

namespace eddy::ch02 {

// lab: begin code
class Batcher::Core : public std::enable_shared_from_this<Core> {
public:
    Core(EventExecutor& executor, std::size_t most, Delay linger, Sink sink)
        : executor_{&executor}, most_{most}, linger_{linger}, sink_{std::move(sink)} {}

    void add(std::string item) {
        const std::scoped_lock lock{mutex_};
        waiting_.push_back({std::move(item), linger_.after(executor_->now())});
        if (waiting_.size() == 1 || waiting_.size() >= most_) {
            askForTurn();
        }
    }

    void end() {
        const std::scoped_lock lock{mutex_};
        ending_ = true;
        askForTurn();
    }

private:
    struct Item {
        std::string text;
        TimePoint due;
    };

    /// Under the lock.
    void askForTurn() {
        if (!std::exchange(turnIsQueued_, true)) {
            executor_->execute([self = shared_from_this()] { self->takeTurn(); });
        }
    }

    void takeTurn() {
        if (const auto timer = std::exchange(timer_, std::nullopt)) {
            timer->cancel();
        }
        if (Batch batch = takeBatch(); !batch.empty()) {
            sink_(std::move(batch));  // last, and with no lock: it may throw, or add
        }
    }

    Batch takeBatch() {
        const std::scoped_lock lock{mutex_};
        turnIsQueued_ = false;
        Batch batch;
        if (waiting_.empty()) {
            return batch;
        }
        if (const Duration left = waiting_.front().due - executor_->now();
            left > Duration::zero() && waiting_.size() < most_ && !ending_) {
            timer_ = executor_->schedule([self = shared_from_this()] { self->takeTurn(); }, left);
            return batch;
        }
        for (; !waiting_.empty() && batch.size() < most_; waiting_.pop_front()) {
            batch.push_back(std::move(waiting_.front().text));
        }
        if (!waiting_.empty()) {
            askForTurn();
        }
        return batch;
    }

    EventExecutor* executor_;
    const std::size_t most_;
    const Delay linger_;
    const Sink sink_;
    std::optional<Future<void>> timer_;  // the executor's alone

    std::mutex mutex_;
    std::deque<Item> waiting_;
    bool turnIsQueued_ = false;
    bool ending_ = false;
};

Batcher::Batcher(EventExecutor& executor, std::size_t most, Delay linger, Sink sink)
    : core_{std::make_shared<Core>(executor, most, linger, std::move(sink))} {}

Batcher::~Batcher() {
    core_->end();
}

void Batcher::add(std::string item) {
    core_->add(std::move(item));
}
// lab: end code

}  // namespace eddy::ch02
