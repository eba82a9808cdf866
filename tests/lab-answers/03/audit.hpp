#pragma once

#include <cstdint>
#include <vector>

#include <eddy/detail/selector.hpp>

namespace eddy::ch03 {

/// One way in which the kernel's set differs from what the selector's keys say.
struct Finding {
    enum class Kind : std::uint8_t { Ghost, WrongMask, Missing };

    Kind kind = Kind::Ghost;
    /// The number under which it is registered, or should be.
    int fd = -1;
};

/// Every difference, in any order. It changes nothing.
std::vector<Finding> audit(detail::Selector& selector);

enum class Cure : std::uint8_t { NotNeeded, InPlace, Rebuilt };

/// Leaves an audit nothing to find, by the mildest means. `vital` is as for `rebuild`.
Cure mend(detail::Selector& selector, const detail::SelectionKey& vital);

}  // namespace eddy::ch03
