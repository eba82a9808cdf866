#pragma once

#include <eddy/detail/selector.hpp>

namespace eddy::detail {

/// Hands each key that the last select found to its attachment: connect first, then write, then
/// read or accept. An attachment that throws is logged and closed, and the others carry on.
void dispatchSelectedKeys(Selector& selector);

/// Tells a key's attachment to close, and sees to it that the key ends up cancelled.
void closeKey(SelectionKey key);

}  // namespace eddy::detail
