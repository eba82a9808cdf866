#pragma once

#include <memory>
#include <utility>

#include <eddy/single_thread_event_executor.hpp>

namespace eddy::detail {

/// Makes an executor and owns its thread, as std::jthread does: the destructor shuts it down with
/// no quiet period and joins. The object itself is shared, so that a channel or a future that
/// outlives this owner finds an executor that has terminated, and not freed memory.
template <typename Executor>
class Owned {
public:
    template <typename... Arguments>
        requires(!(std::same_as<std::decay_t<Arguments>, Owned> || ...))
    explicit Owned(Arguments&&... arguments)
        : executor_{new Executor(std::forward<Arguments>(arguments)...)} {}

    template <std::derived_from<Executor> Derived>
    explicit Owned(Owned<Derived>&& other) noexcept : executor_{std::move(other.executor_)} {}

    Owned(Owned&&) noexcept = default;
    Owned& operator=(Owned&&) = delete;

    ~Owned() {
        if (executor_) {
            stop();
            executor_->join();
        }
    }

    /// The destructor's first half, which does not wait.
    void stop() noexcept {
        if (!std::exchange(stopped_, true)) {
            executor_->stop();
        }
    }

    Executor& operator*() const noexcept { return *executor_; }
    Executor* operator->() const noexcept { return executor_.get(); }
    const std::shared_ptr<Executor>& share() const noexcept { return executor_; }

private:
    template <typename Other>
    friend class Owned;

    std::shared_ptr<Executor> executor_;
    bool stopped_ = false;
};

}  // namespace eddy::detail
