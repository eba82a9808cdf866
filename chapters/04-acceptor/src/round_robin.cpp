#include <eddy/detail/round_robin.hpp>

namespace eddy::detail {

SingleThreadEventExecutor& RoundRobin::next() noexcept {
    // lab: begin next
    return *executors_[turn_.fetch_add(1, std::memory_order_relaxed) % executors_.size()];
    // lab: end next
}

}  // namespace eddy::detail
