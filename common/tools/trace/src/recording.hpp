#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include <eddy/clock.hpp>

namespace eddy::detail::trace {

/// Times count from the start of the recording.
struct Event {
    using Value = std::variant<std::int64_t, std::string>;

    std::string name;
    std::vector<std::pair<std::string, Value>> fields;
    Duration start{};
    /// Nothing for an instant.
    std::optional<Duration> end;
};

/// What became of one kind of event on one thread.
struct Tally {
    std::size_t kept = 0;
    std::size_t dropped = 0;
    Duration firstDropped{};
    Duration lastDropped{};
};

/// One thread's events, in the order that they began.
struct Lane {
    std::string thread;
    std::vector<Event> events;
    std::map<std::string, Tally, std::less<>> tallies;
};

struct Recording {
    std::vector<Lane> lanes;
    std::size_t limit = 0;
    Duration length{};
};

}  // namespace eddy::detail::trace
