#pragma once

#include <string>
#include <string_view>

namespace eddy::detail {

/// Bytes in double quotes, with all but printable ASCII escaped: safe to show on a terminal.
std::string quote(std::string_view bytes);

}  // namespace eddy::detail
