#pragma once

#include <eddy/channel.hpp>

namespace eddy::ch11 {

/// Chapter 07's echo, which closes after `idleTime` with no progress either way.
void addIdleEcho(Channel& child, Delay idleTime);

}  // namespace eddy::ch11
