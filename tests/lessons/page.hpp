#pragma once

#include <filesystem>

#include "testing/test.hpp"

namespace eddy::testing {

inline const std::filesystem::path kSourceRoot = EDDY_SOURCE_DIR;

/// A fenced block of a Markdown page.
struct Block {
    /// Such as "README.md:12".
    std::string place;
    std::string language;
    Lines lines;
    /// An HTML comment that starts "<!-- not run:" stands before it.
    bool notRun = false;
};

struct Page {
    std::filesystem::path path;
    std::vector<Block> blocks;
    /// The lines outside the blocks.
    Lines prose;
};

/// The README, the lessons and the pages of docs/.
std::vector<Page> allPages();

/// The first of `excerpt`'s lines that does not follow on in `whole`, or nothing if all do. A line
/// that equals `gap` stands for any number of lines.
std::optional<std::string> firstMismatch(const Lines& excerpt, const Lines& whole,
                                         std::string_view gap);

}  // namespace eddy::testing
