#pragma once

#include <atomic>
#include <cstddef>
#include <memory>
#include <utility>
#include <vector>

#include <eddy/single_thread_event_executor.hpp>

namespace eddy::detail {

/// Takes a group's executors in turn. It is shared, and keeps the executor objects alive, so an
/// acceptor may go on using it after the group has been destroyed. Any thread.
class RoundRobin {
public:
    using Executors = std::vector<std::shared_ptr<SingleThreadEventExecutor>>;

    explicit RoundRobin(Executors executors) noexcept : executors_{std::move(executors)} {}

    SingleThreadEventExecutor& next() noexcept;

private:
    const Executors executors_;
    // lab: begin state
    std::atomic<std::size_t> turn_{0};
    // lab: end state
};

}  // namespace eddy::detail
