#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace eddy::ch12 {

/// Cuts a line that a person has typed into words. Spaces part them, except in quotes. In double
/// quotes a backslash starts an escape, such as \n or \x00; in single quotes only \' is one.
/// Throws ProtocolError if a quote is not closed, or does not end its word.
std::vector<std::string> splitInline(std::string_view line);

}  // namespace eddy::ch12
