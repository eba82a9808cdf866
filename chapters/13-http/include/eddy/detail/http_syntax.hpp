#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

/// The small pieces of HTTP's grammar, from RFC 9110. None depends on the locale.
namespace eddy::detail {

/// How many of the first characters are letters, digits or any of !#$%&'*+-.^_`|~.
std::size_t tokenLength(std::string_view text) noexcept;

/// One or more of those, and nothing else. Methods and field names are tokens.
inline bool isToken(std::string_view text) noexcept {
    return !text.empty() && tokenLength(text) == text.size();
}

/// It has no control character but the tab. It may be empty.
bool isFieldValue(std::string_view text) noexcept;

/// Printable ASCII with no space, which is a path, or `*`, or has the colon of a scheme or a port.
bool isRequestTarget(std::string_view text) noexcept;

/// It has only what a name, an address and a port are written with. It may be empty.
bool isHost(std::string_view text) noexcept;

bool equalsIgnoringCase(std::string_view one, std::string_view other) noexcept;

/// Without the spaces and tabs at its ends.
std::string_view withoutBlanks(std::string_view text) noexcept;

/// Takes what stands before the first `mark`, and the mark; or with no mark, everything.
std::string_view takeUpTo(char mark, std::string_view& text) noexcept;

/// What stands between the commas, each without its blanks. There is at least one.
std::vector<std::string_view> itemsOf(std::string_view list);

/// Nothing unless `text` is one or more digits of that base, with a value below 2^63.
std::optional<std::uint64_t> numberIn(std::string_view text, int base) noexcept;

}  // namespace eddy::detail
