#pragma once

// What the scenarios are replayed on. tests/completion has another header of this name.

#include <eddy/eddy.hpp>

namespace eddy::testing {

using TestedGroup = NioEventLoopGroup;
using TestedChannel = NioSocketChannel;
using TestedServerChannel = NioServerSocketChannel;

inline constexpr const char* kTestedFolder = "conformance";

}  // namespace eddy::testing
