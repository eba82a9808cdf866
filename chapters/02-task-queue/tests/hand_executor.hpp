#pragma once

#include "loop_fixture.hpp"

namespace eddy::testing {

/// An executor with no thread. The test runs each pass, and moves the clock.
class HandExecutor final : public EventExecutor {
public:
    explicit HandExecutor(std::shared_ptr<const Clock> clock)
        : EventExecutor{{.name = "hand", .clock = std::move(clock)}} {
        claimThread();
    }

    bool pass(TaskBudget budget = std::nullopt) { return runAllTasks(budget); }

    void beginShutdown() noexcept { shuttingDown_ = true; }
    bool isShuttingDown() const noexcept override { return shuttingDown_; }

private:
    void start() override {}
    void wakeUpBy(TimePoint /*time*/) override {}

    bool shuttingDown_ = false;
};

struct HandFixture {
    Task note(std::string line) {
        return [this, line = std::move(line)] { events.add(line); };
    }

    /// Moves the clock, runs a pass, and returns what has been noted.
    Lines after(Duration step) {
        clock->advance(step);
        executor->pass();
        return events.take();
    }

    Journal events;
    std::shared_ptr<ManualClock> clock = std::make_shared<ManualClock>();
    std::shared_ptr<HandExecutor> executor = std::make_shared<HandExecutor>(clock);
};

}  // namespace eddy::testing
