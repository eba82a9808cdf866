#pragma once

#include <cstddef>

#include <eddy/clock.hpp>

namespace eddy::ch02 {

/// A load that gives a loop more I/O and more tasks than it can do: connections that always have
/// input, against tasks that post themselves again.
struct Contest {
    int ioRatio = 50;
    std::size_t connections = 32;
    Duration workPerRead = std::chrono::microseconds{50};
    Duration workPerTask = std::chrono::microseconds{1};
    Duration length = std::chrono::milliseconds{500};
};

struct Score {
    /// The share of the time that went to I/O.
    double ioShare = 0;
    /// The longest time in which no connection was served.
    Duration longestStall{};
    std::size_t tasksPerPass = 0;
};

Score run(const Contest& contest);

}  // namespace eddy::ch02
