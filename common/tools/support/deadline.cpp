#include "support/deadline.hpp"

#include <stdexcept>
#include <string>
#include <thread>

namespace eddy::support {

void waitUntil(std::string_view what, const std::function<bool()>& condition) {
    const TimePoint deadline = now() + kPatience;
    while (!condition()) {
        if (now() > deadline) {
            throw std::runtime_error{"gave up waiting until " + std::string{what}};
        }
        std::this_thread::sleep_for(std::chrono::microseconds{200});
    }
}

void spinFor(Duration length) noexcept {
    const TimePoint end = now() + length;
    while (now() < end) {
    }
}

}  // namespace eddy::support
