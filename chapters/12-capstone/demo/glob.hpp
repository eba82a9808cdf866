#pragma once

#include <string_view>

namespace eddy::ch12 {

/// Whether `glob` matches all of `text`, in any case. `*` stands for any bytes, `?` for one,
/// `[a-z]` for one of a set and `[^a-z]` for one outside it. A backslash makes the next byte plain.
/// The time that it takes is at most in proportion to the product of the two lengths.
bool matchesGlob(std::string_view glob, std::string_view text) noexcept;

}  // namespace eddy::ch12
