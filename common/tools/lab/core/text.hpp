#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "process/files.hpp"

namespace eddy::lab {

namespace fs = std::filesystem;
using support::readFile;
using support::splitLines;
using support::trimmed;
using support::writeFile;

/// Contents by relative path.
using Files = std::map<std::string, std::string>;

inline bool contains(std::string_view text, std::string_view part) {
    return text.find(part) != std::string_view::npos;
}

inline constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";

/// `text` with no byte-order mark, and with LF at the end of every line.
std::string normalized(std::string_view text);

/// Only ASCII letters change.
std::string lowerCase(std::string_view text);

std::string joined(const std::vector<std::string>& parts, std::string_view separator);

/// Each line of `text`, with `prefix` before it.
std::string prefixed(std::string_view prefix, std::string_view text);

/// The start of what a learner's program printed, with nothing that could steer a terminal.
std::string excerpt(std::string_view text, std::size_t mostLines);

/// A short name for `text`, which is the same in every release. It is no defence against forgery.
std::string fingerprint(std::string_view text);

/// Such as "03".
std::string twoDigits(int number);

}  // namespace eddy::lab
