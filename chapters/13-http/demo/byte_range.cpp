#include "byte_range.hpp"

#include <algorithm>

#include <eddy/detail/http_syntax.hpp>

namespace eddy::ch13 {

std::optional<ByteRange> rangeIn(std::string_view header, std::uint64_t size) {
    if (!detail::equalsIgnoringCase(detail::takeUpTo('=', header), "bytes") ||
        std::ranges::count(header, '-') != 1) {
        return std::nullopt;
    }
    const std::string_view before = detail::takeUpTo('-', header);
    const std::optional<std::uint64_t> first = detail::numberIn(before, 10);
    const std::optional<std::uint64_t> last = detail::numberIn(header, 10);
    if (before.empty() && last) {  // "-500" is the last 500
        const std::uint64_t count = std::min(*last, size);
        return ByteRange{size - count, count};
    }
    if (!first || (!header.empty() && last < first)) {
        return std::nullopt;
    }
    const std::uint64_t end = std::min(last.value_or(size) + 1, size);
    return ByteRange{*first, *first < end ? end - *first : 0};
}

}  // namespace eddy::ch13
