#include <eddy/clock.hpp>

namespace eddy {

std::shared_ptr<const Clock> Clock::steady() {
    struct Steady final : Clock {
        TimePoint now() const noexcept override { return std::chrono::steady_clock::now(); }
    };
    return std::make_shared<Steady>();
}

}  // namespace eddy
