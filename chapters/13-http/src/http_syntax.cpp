#include <algorithm>
#include <array>
#include <charconv>
#include <limits>

#include <eddy/detail/http_syntax.hpp>

namespace eddy::detail {
namespace {

/// The letters and digits of ASCII, and some other characters.
class Alphabet {
public:
    explicit constexpr Alphabet(std::string_view others) noexcept {
        constexpr std::string_view kAlways =
            "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789";
        for (const std::string_view characters : {kAlways, others}) {
            for (const char c : characters) {
                has_[static_cast<unsigned char>(c)] = true;
            }
        }
    }

    /// How many of the first characters of `text` are in it.
    std::size_t span(std::string_view text) const noexcept {
        std::size_t length = 0;
        while (length < text.size() && has_[static_cast<unsigned char>(text[length])]) {
            ++length;
        }
        return length;
    }

private:
    std::array<bool, 256> has_{};
};

constexpr Alphabet kTokenAlphabet{"!#$%&'*+-.^_`|~"};
constexpr Alphabet kHostAlphabet{"-._~%!$&'()*+,;=:[]"};

char lowerCase(char c) noexcept {
    return c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
}

bool isBlank(char c) noexcept {
    return c == ' ' || c == '\t';
}

}  // namespace

std::size_t tokenLength(std::string_view text) noexcept {
    return kTokenAlphabet.span(text);
}

bool isFieldValue(std::string_view text) noexcept {
    return std::ranges::all_of(
        text, [](unsigned char c) { return (c >= ' ' && c != '\x7f') || c == '\t'; });
}

bool isRequestTarget(std::string_view text) noexcept {
    return (text.starts_with('/') || text == "*" || text.find(':') != std::string_view::npos) &&
           std::ranges::all_of(text, [](unsigned char c) { return c > ' ' && c <= '~'; });
}

bool isHost(std::string_view text) noexcept {
    return kHostAlphabet.span(text) == text.size();
}

bool equalsIgnoringCase(std::string_view one, std::string_view other) noexcept {
    return one.size() == other.size() && std::ranges::equal(one, other, {}, lowerCase, lowerCase);
}

std::string_view withoutBlanks(std::string_view text) noexcept {
    while (!text.empty() && isBlank(text.front())) {
        text.remove_prefix(1);
    }
    while (!text.empty() && isBlank(text.back())) {
        text.remove_suffix(1);
    }
    return text;
}

std::string_view takeUpTo(char mark, std::string_view& text) noexcept {
    const std::string_view front = text.substr(0, text.find(mark));
    text.remove_prefix(std::min(front.size() + 1, text.size()));
    return front;
}

std::vector<std::string_view> itemsOf(std::string_view list) {
    std::vector<std::string_view> items;
    for (std::size_t start = 0; start <= list.size();) {
        const std::size_t end = std::min(list.find(',', start), list.size());
        items.push_back(withoutBlanks(list.substr(start, end - start)));
        start = end + 1;
    }
    return items;
}

// Unlike strtoul, from_chars takes no blank, sign or "0x" for an unsigned number.
std::optional<std::uint64_t> numberIn(std::string_view text, int base) noexcept {
    std::uint64_t value = 0;
    const char* end = text.data() + text.size();
    const auto [stop, error] = std::from_chars(text.data(), end, value, base);
    constexpr std::uint64_t kLargest = std::numeric_limits<std::int64_t>::max();
    return error == std::errc{} && stop == end && value <= kLargest ? std::optional{value}
                                                                    : std::nullopt;
}

}  // namespace eddy::detail
