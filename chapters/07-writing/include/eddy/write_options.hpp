#pragma once

#include <eddy/stream_options.hpp>

namespace eddy::option {

/// How many system calls one flush may make before other work gets a turn. 16 by default.
inline constexpr ChannelOption<int> kWriteSpinCount{"kWriteSpinCount", detail::requireAtLeast<1>};

}  // namespace eddy::option
