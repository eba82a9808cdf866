#pragma once

#include <string_view>

namespace eddy::ch12 {

/// Clients choose what to send by this number, so it is that of the Redis that we agree with.
inline constexpr std::string_view kRedisVersion = "7.0.0";

}  // namespace eddy::ch12
