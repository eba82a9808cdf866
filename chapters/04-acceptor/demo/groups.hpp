#pragma once

#include <cstddef>

#include <eddy/nio_event_loop_group.hpp>

namespace eddy::ch04 {

/// A server's loops, named for what they do. The boss is declared last so that it stops first.
struct Groups {
    explicit Groups(std::size_t workerCount) : workers{workerCount, {.name = "worker"}} {}

    NioEventLoopGroup workers;
    NioEventLoopGroup boss{1, {.name = "boss"}};
};

}  // namespace eddy::ch04
