#pragma once

#include <random>

#include "testing/test.hpp"

namespace eddy::testing {

/// Random requests over a few keys. Lifetimes are either over or hours long, so that no reply
/// depends on when a request arrives, other than the figure in a TTL.
class Requests {
public:
    explicit Requests(unsigned seed) : random_{seed} {}

    Lines next();

    /// The request as an array, or now and then as a line.
    std::string bytesOf(const Lines& words);

    /// A glob that may or may not match `name`.
    std::string globLike(std::string_view name);

private:
    std::size_t below(std::size_t limit) { return random_() % limit; }
    const std::string& pick(const Lines& choices) { return choices[below(choices.size())]; }

    /// A word for one part of a shape.
    std::string fill(const std::string& part);

    std::mt19937 random_;
    std::size_t lifetimes_ = 0;  // how many unique ones have been given
};

}  // namespace eddy::testing
