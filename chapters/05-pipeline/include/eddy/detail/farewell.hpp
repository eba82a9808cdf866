#pragma once

#include <cstdint>

#include <eddy/channel.hpp>

namespace eddy::detail {

/// A protocol's last words, which must go before the channel's own stream ends. No handler sees
/// every way in which it can, so each of those asks here. The channel's loop only.
class Farewell {
public:
    enum class Ending : std::uint8_t { Close, CloseAfterFlush, ShutdownOutput };

    /// Writes the words if this ending calls for them, and runs `end`, now or later.
    virtual void say(Ending ending, Task end) = 0;

    /// Where a channel keeps its own, among its parts.
    struct Slot {
        Farewell* farewell = nullptr;
    };

protected:
    ~Farewell() = default;
};

/// Runs `end` after the channel's farewell, or at once if it has none.
template <typename End>
void afterFarewell(Channel& channel, Farewell::Ending ending, End end) {
    const auto* slot = partsOf(channel).find<Farewell::Slot>();
    if (slot != nullptr && slot->farewell != nullptr) {
        slot->farewell->say(ending, std::move(end));
    } else {
        end();
    }
}

}  // namespace eddy::detail
