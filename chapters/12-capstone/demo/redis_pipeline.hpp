#pragma once

#include <eddy/channel.hpp>

#include "store.hpp"

namespace eddy::ch12 {

/// Makes `child` a connection to `store` that speaks the Redis protocol.
void addRedis(Channel& child, Store& store);

}  // namespace eddy::ch12
