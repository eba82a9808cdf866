#pragma once

#include <cstddef>

#include <eddy/nio_event_loop_group.hpp>

namespace eddy::ch04 {

/// A server's loops, named for what they do. The boss is declared last so that it stops first.
template <typename Group>
struct GroupsOf {
    explicit GroupsOf(std::size_t workerCount) : workers{workerCount, {.name = "worker"}} {}

    Group workers;
    Group boss{1, {.name = "boss"}};
};

using Groups = GroupsOf<NioEventLoopGroup>;

}  // namespace eddy::ch04
