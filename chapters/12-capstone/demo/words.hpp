#pragma once

#include <algorithm>
#include <charconv>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

// The words of a request are bytes. These read them as names and as numbers.
namespace eddy::ch12 {

using Words = std::span<const std::string_view>;

/// ASCII only, whatever the locale.
inline unsigned char lowerCase(char byte) noexcept {
    return static_cast<unsigned char>(byte >= 'A' && byte <= 'Z' ? byte - 'A' + 'a' : byte);
}

/// Whether `word` is `name` in any case. `name` is in lower case.
inline bool spells(std::string_view word, std::string_view name) noexcept {
    return std::ranges::equal(word, name, {}, lowerCase);
}

/// Each number has one spelling, as in Redis: "007", "-0", "+7" and " 7" are not numbers.
inline std::optional<std::int64_t> parseInteger(std::string_view word) noexcept {
    if (word.size() > std::string_view{"-9223372036854775808"}.size()) {
        return std::nullopt;  // or each INCR could scan megabytes of digits, under the lock
    }
    std::int64_t value = 0;
    const char* end = word.data() + word.size();
    const auto [stop, error] = std::from_chars(word.data(), end, value);
    const bool padded = word.size() > 1 && (word.starts_with('0') || word.starts_with("-0"));
    return error == std::errc{} && stop == end && !padded ? std::optional{value} : std::nullopt;
}

}  // namespace eddy::ch12
