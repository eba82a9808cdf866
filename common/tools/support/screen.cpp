#include "support/screen.hpp"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <initializer_list>

#include <eddy/detail/trace.hpp>

namespace eddy::screen {
namespace {

std::string styled(std::string_view code, std::string_view text) {
    // NOLINTNEXTLINE(concurrency-mt-unsafe): nothing changes the environment
    const char* noColour = std::getenv("NO_COLOR");
    if (::isatty(STDOUT_FILENO) == 0 || (noColour != nullptr && *noColour != '\0')) {
        return std::string{text};
    }
    return "\x1b[" + std::string{code} + "m" + std::string{text} + "\x1b[0m";
}

void print(const std::string& text) {
    std::puts(text.c_str());
    std::fflush(stdout);
}

/// `value` in the largest of `units` that keeps it at 1 or more. Each is `step` times the last.
std::string scaled(double value, double step, std::initializer_list<const char*> units) {
    const auto* unit = units.begin();
    for (; value >= step && unit + 1 != units.end(); ++unit) {
        value /= step;
    }
    std::array<char, 32> text{};
    std::snprintf(text.data(), text.size(), "%.*f %s", unit == units.begin() ? 0 : 1, value, *unit);
    return text.data();
}

std::string padding(std::string_view text, std::size_t width) {
    return std::string(width - std::min(width, text.size()), ' ');
}

}  // namespace

void title(std::string_view text) {
    print(styled("1", text));
}

void problem(std::string_view text) {
    EDDY_TRACE("note", {"text", "The problem: " + std::string{text}});
    print("\n" + styled("1;31", "The problem: ") + styled("1", text));
}

void cure(std::string_view text) {
    EDDY_TRACE("note", {"text", "The cure: " + std::string{text}});
    print("\n" + styled("1;32", "The cure: ") + styled("1", text));
}

void heading(std::string_view text) {
    EDDY_TRACE("note", {"text", text});
    print("\n" + styled("1", text));
}

void line(std::string_view text) {
    print("  " + std::string{text});
}

void figure(std::string_view label, std::string_view value) {
    line(left(label, 43) + " " + std::string{value});
}

void next(std::string_view text) {
    print("\n" + styled("1;36", "Next: ") + std::string{text});
}

std::string left(std::string_view text, std::size_t width) {
    return std::string{text} + padding(text, width);
}

std::string right(std::string_view text, std::size_t width) {
    return padding(text, width) + std::string{text};
}

std::string bar(double share, std::size_t width) {
    const auto filled = std::lround(std::clamp(share, 0.0, 1.0) * static_cast<double>(width));
    std::string text(static_cast<std::size_t>(filled), '#');
    text.resize(width, '.');
    return "[" + text + "]";
}

std::string count(std::size_t number) {
    std::string text = std::to_string(number);
    for (std::size_t end = text.size(); end > 3; end -= 3) {
        text.insert(end - 3, ",");
    }
    return text;
}

std::string percent(double share) {
    return std::to_string(std::lround(share * 100)) + "%";
}

std::string time(Duration length) {
    return scaled(static_cast<double>(length.count()), 1000, {"ns", "us", "ms", "s"});
}

std::string bytes(std::size_t size) {
    return scaled(static_cast<double>(size), 1024, {"B", "KiB", "MiB", "GiB"});
}

double share(Duration part, Duration whole) {
    return std::chrono::duration<double>{part} / std::max(whole, Duration{1});
}

}  // namespace eddy::screen
