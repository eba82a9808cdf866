#include "inline_request.hpp"

#include <charconv>

#include "request.hpp"

namespace eddy::ch12 {
namespace {

bool startsWithSpace(std::string_view text) {
    return !text.empty() && std::string_view{" \t\r"}.find(text.front()) != std::string_view::npos;
}

// Each of these takes what it reads off the front of `rest`.

char takeByte(std::string_view& rest) {
    if (rest.empty()) {
        throw ProtocolError{"unbalanced quotes in request"};
    }
    const char byte = rest.front();
    rest.remove_prefix(1);
    return byte;
}

char takeEscape(std::string_view& rest) {
    constexpr std::string_view kLetters = "nrtba";
    constexpr std::string_view kMeanings = "\n\r\t\b\a";
    const char letter = takeByte(rest);
    unsigned char byte = 0;
    if (letter == 'x' && rest.size() >= 2 &&
        std::from_chars(rest.data(), rest.data() + 2, byte, 16).ptr == rest.data() + 2) {
        rest.remove_prefix(2);
        return static_cast<char>(byte);
    }
    const std::size_t known = kLetters.find(letter);
    return known == std::string_view::npos ? letter : kMeanings[known];
}

std::string takeQuoted(std::string_view& rest, char quote) {
    std::string text;
    for (char byte = takeByte(rest); byte != quote; byte = takeByte(rest)) {
        const bool escapes = byte == '\\' && (quote == '"' || rest.starts_with('\''));
        text += escapes ? takeEscape(rest) : byte;
    }
    if (!rest.empty() && !startsWithSpace(rest)) {
        throw ProtocolError{"unbalanced quotes in request"};
    }
    return text;
}

std::string takeWord(std::string_view& rest) {
    std::string word;
    while (!rest.empty() && !startsWithSpace(rest)) {
        const char byte = takeByte(rest);
        if (byte == '"' || byte == '\'') {
            return word + takeQuoted(rest, byte);
        }
        word += byte;
    }
    return word;
}

}  // namespace

std::vector<std::string> splitInline(std::string_view line) {
    std::vector<std::string> words;
    while (!line.empty()) {
        if (startsWithSpace(line)) {
            line.remove_prefix(1);
        } else {
            words.push_back(takeWord(line));
        }
    }
    return words;
}

}  // namespace eddy::ch12
