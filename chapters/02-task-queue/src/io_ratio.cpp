#include <stdexcept>
#include <string>

#include <eddy/detail/io_ratio.hpp>

namespace eddy::detail {

void IoRatio::set(int percent) {
    if (percent < 1 || percent > 100) {
        throw std::invalid_argument{"ioRatio must be from 1 to 100, not " +
                                    std::to_string(percent)};
    }
    percent_.store(percent, std::memory_order_relaxed);
}

// lab: begin budget
TaskBudget IoRatio::taskBudget(Duration ioTime) const noexcept {
    const int ratio = percent();
    if (ratio == 100) {
        return std::nullopt;  // the formula would give 0, but 100 means "do not measure"
    }
    if (ioTime == Duration::zero()) {
        return Duration::zero();  // no key was ready: run one short batch, then look again
    }
    return ioTime * (100 - ratio) / ratio;
}
// lab: end budget

}  // namespace eddy::detail
