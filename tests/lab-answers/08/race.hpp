#pragma once

#include <functional>
#include <memory>
#include <vector>

#include <eddy/channel.hpp>

namespace eddy::ch08 {

/// Starts one connect, as `Bootstrap::connect` does.
using Dial = std::function<ChannelFuture(const SocketAddress&)>;

/// Connects to whichever of `addresses` answers first. Call it on `loop`.
Future<std::shared_ptr<Channel>> race(EventExecutor& loop,
                                      const std::vector<SocketAddress>& addresses, Duration stagger,
                                      Dial dial);

}  // namespace eddy::ch08
