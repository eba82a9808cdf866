#pragma once

#include <cstddef>
#include <deque>
#include <string>
#include <string_view>

namespace eddy::judge {

/// Bytes as a person would read them: text in quotes, anything else in hex, and only the start of
/// what is long.
std::string shown(std::string_view bytes);

/// What a test has done and seen so far. Only its last lines are kept.
class Story {
public:
    void add(std::string line);
    std::string text() const;

private:
    std::deque<std::string> lines_;
    std::size_t dropped_ = 0;
};

}  // namespace eddy::judge
