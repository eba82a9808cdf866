#pragma once

#include <cstddef>

#include <eddy/channel.hpp>
#include <eddy/default_event_executor_group.hpp>

namespace eddy::ch10 {

/// A longer line is answered with an error, in its turn.
inline constexpr std::size_t kMaxServiceLine = 65536;

/// Serves lines with a Sleeper on `blocking`. Replies keep the order of their requests.
void addLineService(Channel& child, DefaultEventExecutorGroup& blocking);

}  // namespace eddy::ch10
