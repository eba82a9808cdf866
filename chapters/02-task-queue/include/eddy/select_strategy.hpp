#pragma once

#include <cstdint>
#include <functional>

namespace eddy {

/// How a pass begins.
enum class SelectAction : std::uint8_t {
    Block,  // sleep until a key is ready, a timer is due or a task comes
    Poll,   // see which keys are ready, without sleeping
};

/// Chooses how each pass begins. It runs on the loop's thread; each loop has its own copy.
using SelectStrategy = std::function<SelectAction(bool hasTasks)>;

/// Waiting tasks must not wait for I/O; with none, there is no reason to stay awake. Any thread.
inline SelectAction defaultSelectStrategy(bool hasTasks) noexcept {
    return hasTasks ? SelectAction::Poll : SelectAction::Block;
}

}  // namespace eddy
