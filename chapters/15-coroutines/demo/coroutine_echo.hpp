#pragma once

#include <eddy/channel.hpp>

namespace eddy::ch15 {

/// All that chapter 07's echo does, as a coroutine.
void addCoroutineEcho(Channel& child);

}  // namespace eddy::ch15
