#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include <eddy/clock.hpp>

/// How demos print. Colour is used only on a terminal, and only if NO_COLOR is not set.
namespace eddy::screen {

void title(std::string_view text);

/// Headings, each after a blank line: the failure in red, the cure in green, anything else plain.
void problem(std::string_view text);
void cure(std::string_view text);
void heading(std::string_view text);

/// An indented line.
void line(std::string_view text);

/// An indented line with `value` in a column of its own.
void figure(std::string_view label, std::string_view value);

/// The last line of a demo.
void next(std::string_view text);

/// `text` with spaces after it (left) or before it (right), to fill `width` columns.
std::string left(std::string_view text, std::size_t width);
std::string right(std::string_view text, std::size_t width);

/// A bar that is `share` (0 to 1) full.
std::string bar(double share, std::size_t width = 30);

std::string count(std::size_t number);  // 12,345
std::string percent(double share);      // 50%
std::string time(Duration length);      // 1.5 ms
std::string bytes(std::size_t size);    // 64.0 KiB

/// `part` as a share of `whole`.
double share(Duration part, Duration whole);

}  // namespace eddy::screen
