#include "lab/core/text.hpp"

#include <algorithm>
#include <cctype>
#include <cstdint>

namespace eddy::lab {

std::string normalized(std::string_view text) {
    return prefixed("", text.substr(text.starts_with(kByteOrderMark) ? kByteOrderMark.size() : 0));
}

std::string lowerCase(std::string_view text) {
    std::string lower{text};
    std::ranges::transform(lower, lower.begin(),
                           [](unsigned char c) { return static_cast<char>(std::tolower(c)); });
    return lower;
}

std::string joined(const std::vector<std::string>& parts, std::string_view separator) {
    std::string text;
    for (const std::string& part : parts) {
        text.append(&part == parts.data() ? "" : separator).append(part);
    }
    return text;
}

std::string prefixed(std::string_view prefix, std::string_view text) {
    std::string result;
    for (const std::string& line : splitLines(text)) {
        result.append(prefix).append(line).append("\n");
    }
    return result;
}

std::string excerpt(std::string_view text, std::size_t mostLines) {
    constexpr std::size_t kWidest = 240;
    std::vector<std::string> lines = splitLines(text);
    if (lines.size() > mostLines) {
        const std::size_t more = lines.size() - mostLines;
        lines.resize(mostLines);
        lines.push_back("... and " + std::to_string(more) + " more lines");
    }
    std::string result;
    for (std::string& line : lines) {
        std::ranges::replace_if(
            line, [](unsigned char byte) { return byte < ' ' && byte != '\t'; }, '?');
        result += line.substr(0, kWidest) + (line.size() > kWidest ? "...\n" : "\n");
    }
    return result;
}

std::string fingerprint(std::string_view text) {
    std::uint64_t hash = 14695981039346656037U;  // FNV-1a. std::hash may change between builds.
    for (const char byte : text) {
        hash = (hash ^ static_cast<unsigned char>(byte)) * 1099511628211U;
    }
    return std::to_string(hash);
}

std::string twoDigits(int number) {
    return (number < 10 ? "0" : "") + std::to_string(number);
}

}  // namespace eddy::lab
