#include <eddy/detail/round_robin.hpp>

namespace eddy::detail {

SingleThreadEventExecutor& RoundRobin::next() noexcept {
    return *executors_[turn_.fetch_add(1, std::memory_order_relaxed) % executors_.size()];
}

}  // namespace eddy::detail
