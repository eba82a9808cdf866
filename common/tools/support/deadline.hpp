#pragma once

#include <chrono>
#include <functional>
#include <string_view>

#include <eddy/clock.hpp>

namespace eddy::support {

// A lab sets less, since there a wait that runs out is an everyday way to fail.
#ifndef EDDY_PATIENCE_SECONDS
#define EDDY_PATIENCE_SECONDS 30
#endif

/// How long demos and tests wait for something that ought to happen at once. It is long because
/// the machine may be busy; nothing that works ever waits for it.
inline constexpr Duration kPatience = std::chrono::seconds{EDDY_PATIENCE_SECONDS};

inline TimePoint now() noexcept {
    return std::chrono::steady_clock::now();
}

/// Returns as soon as `condition` holds. Throws, naming `what`, if patience runs out first.
void waitUntil(std::string_view what, const std::function<bool()>& condition);

/// Keeps the CPU busy, as real work would.
void spinFor(Duration length) noexcept;

}  // namespace eddy::support
