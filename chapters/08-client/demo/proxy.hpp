#pragma once

#include <cstdint>
#include <string>

#include <eddy/channel.hpp>

namespace eddy::ch08 {

struct Target {
    std::string host;
    std::uint16_t port = 0;
    Delay connectTimeout = std::chrono::seconds{10};
};

/// Connects a newly accepted client to `target`, and relays bytes both ways. If the target cannot
/// be reached, the client is closed.
void addProxy(Channel& client, const Target& target);

}  // namespace eddy::ch08
