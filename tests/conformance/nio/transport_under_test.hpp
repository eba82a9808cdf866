#pragma once

// What the scenarios are replayed on, and the stress test runs on. tests/uring has another header
// of this name.

#include <eddy/eddy.hpp>

#include "loop_fixture.hpp"

namespace eddy::testing {

using TestedGroup = NioEventLoopGroup;
using TestedChannel = NioSocketChannel;
using TestedServerChannel = NioServerSocketChannel;

inline constexpr const char* kTestedFolder = "conformance";

inline bool fallsAsleep(EventLoop& loop) {
    return isQuiet(loop);
}

inline TestedGroup stressedGroup(std::size_t threads) {
    return TestedGroup{threads};
}

inline void disturb(NioEventLoop& loop) {
    loop.rebuildSelector();
}

}  // namespace eddy::testing
