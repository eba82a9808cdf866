#include "story.hpp"

#include <algorithm>

namespace eddy::judge {
namespace {

constexpr std::size_t kMostLines = 24;
constexpr std::size_t kMostLetters = 90;
constexpr std::size_t kMostHexBytes = 24;

bool isPrintable(char byte) {
    return byte >= ' ' && byte <= '~';
}

bool looksLikeText(std::string_view bytes) {
    return std::ranges::all_of(bytes.substr(0, 8), [](char byte) {
        return isPrintable(byte) || byte == '\r' || byte == '\n';
    });
}

std::string hexOf(char byte) {
    constexpr std::string_view kDigits = "0123456789abcdef";
    const std::size_t value = static_cast<unsigned char>(byte);
    return {kDigits[value / 16], kDigits[value % 16]};
}

std::string escaped(char byte) {
    if (byte == '\r' || byte == '\n') {
        return byte == '\r' ? "\\r" : "\\n";
    }
    return isPrintable(byte) ? std::string{byte} : "\\x" + hexOf(byte);
}

}  // namespace

std::string shown(std::string_view bytes) {
    const bool isText = looksLikeText(bytes);
    const std::string_view start = bytes.substr(0, isText ? kMostLetters : kMostHexBytes);
    std::string text;
    for (const char byte : start) {
        text += isText ? escaped(byte) : (text.empty() ? "" : " ") + hexOf(byte);
    }
    text = isText ? '"' + text + '"' : '[' + text + ']';
    return start == bytes ? text : text + "... (" + std::to_string(bytes.size()) + " bytes)";
}

void Story::add(std::string line) {
    lines_.push_back(std::move(line));
    if (lines_.size() > kMostLines) {
        lines_.pop_front();
        ++dropped_;
    }
}

std::string Story::text() const {
    std::string text = dropped_ == 0 ? "" : "\n  (" + std::to_string(dropped_) + " earlier steps)";
    for (const std::string& line : lines_) {
        text.append("\n  ").append(line);
    }
    return text;
}

}  // namespace eddy::judge
