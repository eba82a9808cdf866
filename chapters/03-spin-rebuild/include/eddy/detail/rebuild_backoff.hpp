#pragma once

#include <eddy/clock.hpp>

namespace eddy::detail {

/// Spaces out rebuilds that are not helping. The first two in a row are allowed at once. The
/// third waits 1 s, the fourth 2 s and so on, up to 64 s. A minute with no request ends the row.
class RebuildBackoff {
public:
    /// Whether to rebuild at `now`. A yes counts as a rebuild.
    bool allows(TimePoint now) noexcept;

private:
    int inARow_ = 0;
    TimePoint lastRequest_;
    TimePoint nextAllowed_;
};

}  // namespace eddy::detail
