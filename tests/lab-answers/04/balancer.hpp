#pragma once

#include <memory>
#include <vector>

#include <eddy/detail/transport.hpp>

namespace eddy::ch04 {

/// Decides when a listener accepts, and which worker gets each child. The listener's owner has
/// one, and calls it on the boss.
class Balancer {
public:
    using Workers = std::vector<std::shared_ptr<EventLoop>>;

    /// `listener` outlives this. The children, and the workers' threads, need not.
    Balancer(detail::Transport& listener, Workers workers, std::size_t mostEach);

    /// The listener has become active, and has not been asked to read.
    void start();

    /// The listener has accepted `child`, which is open and has no loop yet.
    void adopt(detail::Transport& child);

private:
    // lab: begin state
    struct Seats;

    std::shared_ptr<Seats> seats_;  // a child that closes may find it gone
    // lab: end state
};

}  // namespace eddy::ch04
