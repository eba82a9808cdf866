#include <eddy/clock.hpp>

namespace eddy {
namespace {

class SteadyClock final : public Clock {
public:
    TimePoint now() const noexcept override { return std::chrono::steady_clock::now(); }
};

}  // namespace

std::shared_ptr<const Clock> Clock::steady() {
    return std::make_shared<SteadyClock>();
}

}  // namespace eddy
