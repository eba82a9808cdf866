#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include <eddy/event_executor.hpp>

namespace eddy::ch02 {

/// Gathers items from any thread, and hands them to a sink on one executor, a batch at a time.
class Batcher {
public:
    using Batch = std::vector<std::string>;
    using Sink = std::function<void(Batch)>;

    /// `executor` takes every task, and outlives the last batch. `most` is at least 1.
    Batcher(EventExecutor& executor, std::size_t most, Delay linger, Sink sink);

    Batcher(const Batcher&) = delete;
    Batcher& operator=(const Batcher&) = delete;

    /// What is waiting goes without lingering. This does not wait for that. Any thread.
    ~Batcher();

    /// Any thread.
    void add(std::string item);

private:
    // lab: begin state
    class Core;

    std::shared_ptr<Core> core_;  // the executor's tasks share it
    // lab: end state
};

}  // namespace eddy::ch02
