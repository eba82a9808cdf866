#pragma once

// What the scenarios of ../conformance and the test in ../stress run on in this binary.

#include <unistd.h>

#include <eddy/uring.hpp>

#include "loop_fixture.hpp"
#include "process/files.hpp"

namespace eddy::testing {

using TestedGroup = IoUringEventLoopGroup;
using TestedChannel = IoUringSocketChannel;
using TestedServerChannel = IoUringServerSocketChannel;

inline constexpr const char* kTestedFolder = "uring";

/// Whether the loop's thread is seen asleep in the kernel before it has made 100 more passes.
inline bool fallsAsleep(IoUringEventLoop& loop) {
    const std::string status = "/proc/self/task/" + std::to_string(runOn(loop, ::gettid)) + "/stat";
    const std::uint64_t last = loop.passCount() + 100;
    waitUntil("the loop slept or span",
              [&] { return loop.passCount() > last || contains(readFile(status), ") S "); });
    return loop.passCount() <= last;
}

/// Rings so small that each of them is always running out.
inline constexpr RingOptions kTinyRings{
    .submissions = 2, .completions = 4, .buffers = 8, .bufferSize = 1000};

inline TestedGroup stressedGroup(std::size_t threads) {
    return TestedGroup{threads, {}, kTinyRings};
}

/// A ring has nothing to rebuild.
inline void disturb(IoUringEventLoop& loop) {
    loop.setIoRatio(1 + ((loop.ioRatio() + 30) % 100));
}

}  // namespace eddy::testing
