#include "support/journal.hpp"

#include <algorithm>
#include <stdexcept>
#include <utility>

#include <eddy/detail/thread.hpp>

#include "support/deadline.hpp"

namespace eddy::support {

void Journal::add(std::string line) {
    const std::scoped_lock lock{mutex_};
    lines_.push_back(namesThreads_ ? detail::threadName() + " " + line : std::move(line));
}

std::vector<std::string> Journal::lines() const {
    const std::scoped_lock lock{mutex_};
    return lines_;
}

std::vector<std::string> Journal::take() {
    const std::scoped_lock lock{mutex_};
    return std::exchange(lines_, {});
}

std::size_t Journal::count(std::string_view text) const {
    const std::scoped_lock lock{mutex_};
    return static_cast<std::size_t>(std::ranges::count_if(
        lines_, [text](const std::string& line) { return line.find(text) != std::string::npos; }));
}

void Journal::await(std::string_view text, std::size_t times) const {
    try {
        waitUntil("\"" + std::string{text} + "\" had happened " + std::to_string(times) + "x",
                  [&] { return count(text) >= times; });
    } catch (const std::runtime_error& gaveUp) {
        std::string story = gaveUp.what() + std::string{". What did happen:"};
        for (const std::string& line : lines()) {
            story += "\n    " + line;
        }
        throw std::runtime_error{story + (lines().empty() ? " nothing" : "")};
    }
}

}  // namespace eddy::support
