#pragma once

#include <cstddef>

#include <eddy/detail/selector.hpp>

namespace eddy::detail {

/// Gives `selector` a new epoll set, filled from its keys, and closes the old one. A key that the
/// kernel will not take is closed. Returns the number of keys that remain.
///
/// If no new set can be made, or `vital` cannot move, it throws std::system_error and changes
/// nothing.
std::size_t rebuild(Selector& selector, const SelectionKey& vital);

}  // namespace eddy::detail
