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

/// Where the page's links and pictures lead, as written, without any "#place".
Lines linkTargets(const Page& page);

/// Code without its indentation, its blank lines and the fences of lab tasks.
Lines bareCode(const Lines& lines);

/// The file that a block of C++ names in its first line, and the bare code that follows.
std::filesystem::path quotedFile(const Block& block);
Lines quotedCode(const Block& block);

struct Lesson {
    std::filesystem::path folder;
    /// Its README.md.
    Page firstPage;
    /// Its other pages, in order.
    std::vector<Page> parts;
};

/// One for each chapter, in order.
std::vector<Lesson> allLessons();

/// The first of `excerpt`'s lines that does not follow on in `whole`, or nothing if all do. A line
/// that equals `gap` stands for any number of lines.
std::optional<std::string> firstMismatch(const Lines& excerpt, const Lines& whole,
                                         std::string_view gap);

/// The index in `whole` of each of `excerpt`'s lines, up to the first mismatch. Gaps have none.
std::vector<std::size_t> placesOf(const Lines& excerpt, const Lines& whole, std::string_view gap);

}  // namespace eddy::testing
