#include <eddy/detail/round_robin.hpp>

namespace eddy::detail {

// lab: begin turns
SingleThreadEventExecutor& RoundRobin::next() noexcept {
    return *executors_[turn_.fetch_add(1, std::memory_order_relaxed) % executors_.size()];
}
// lab: end turns

}  // namespace eddy::detail
