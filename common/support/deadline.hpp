#pragma once

#include <chrono>
#include <functional>
#include <string_view>

#include <eddy/clock.hpp>

namespace eddy::support {

/// How long demos and tests wait for something that ought to happen at once. It is long because
/// the machine may be busy; nothing that works ever waits for it.
inline constexpr Duration kPatience = std::chrono::seconds{30};

inline TimePoint now() noexcept {
    return std::chrono::steady_clock::now();
}

/// Returns as soon as `condition` holds. Throws, naming `what`, if patience runs out first.
void waitUntil(std::string_view what, const std::function<bool()>& condition);

/// Keeps the CPU busy, as real work would.
void spinFor(Duration length) noexcept;

}  // namespace eddy::support
