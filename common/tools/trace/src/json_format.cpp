#include <cerrno>

#include <nlohmann/json.hpp>

#include "formats.hpp"

namespace eddy::detail::trace {
namespace {

using Json = nlohmann::json;

constexpr int kTraceFormat = 1;

double micros(Duration time) {
    return std::chrono::duration<double, std::micro>{time}.count();
}

std::string dumped(const Json& json) {
    std::string text = json.dump(-1, ' ', false, Json::error_handler_t::replace);
    for (std::size_t at = text.find('<'); at != std::string::npos; at = text.find('<', at)) {
        text.replace(at, 1, "\\u003c");
    }
    return text;
}

/// Where something happened. Threads are numbered from 1, in the order of their first events.
struct Spot {
    std::size_t thread = 0;
    Duration time{};
};

Json entryAt(const Spot& spot, const char* phase, const std::string& name) {
    Json entry;
    entry["ph"] = phase;
    entry["name"] = name;
    entry["pid"] = 1;
    entry["tid"] = spot.thread;
    entry["ts"] = micros(spot.time);
    return entry;
}

Json entryOf(const Event& event, std::size_t thread) {
    Json entry = entryAt({thread, event.start}, event.end ? "X" : "i", event.name);
    if (event.end) {
        entry["dur"] = micros(*event.end - event.start);
    }
    for (const auto& [key, value] : event.fields) {
        const auto* number = std::get_if<std::int64_t>(&value);
        entry["args"][key] = number != nullptr ? Json(*number) : Json(std::get<std::string>(value));
    }
    return entry;
}

/// A task is known by its queue and its number there, which both of its events carry.
using Ticket = std::pair<Event::Value, Event::Value>;

std::map<Ticket, Spot> spotsOf(const Recording& recording, std::string_view name) {
    std::map<Ticket, Spot> spots;
    for (std::size_t i = 0; i < recording.lanes.size(); ++i) {
        for (const Event& event : recording.lanes[i].events) {
            if (event.name == name && event.fields.size() >= 2) {
                spots[{event.fields[0].second, event.fields[1].second}] = {i + 1, event.start};
            }
        }
    }
    return spots;
}

/// An arrow from each `execute` to its `task`, where that ran on another thread.
void addHandOvers(const Recording& recording, std::string& entries) {
    const std::map<Ticket, Spot> tasks = spotsOf(recording, "task");
    std::size_t id = 0;
    for (const auto& [ticket, from] : spotsOf(recording, "execute")) {
        const auto to = tasks.find(ticket);
        if (to == tasks.end() || to->second.thread == from.thread) {
            continue;
        }
        const Json shared{{"cat", "hand-over"}, {"id", ++id}, {"bp", "e"}};
        for (Json end : {entryAt(from, "s", "hand-over"), entryAt(to->second, "f", "hand-over")}) {
            end.update(shared);
            entries.append(",\n").append(dumped(end));
        }
    }
}

Json summaryOf(const Recording& recording) {
    Json dropped = Json::array();
    for (std::size_t i = 0; i < recording.lanes.size(); ++i) {
        for (const auto& [event, tally] : recording.lanes[i].tallies) {
            if (tally.dropped > 0) {
                dropped.push_back({{"tid", i + 1},
                                   {"name", event},
                                   {"count", tally.dropped},
                                   {"from", micros(tally.firstDropped)},
                                   {"to", micros(tally.lastDropped)}});
            }
        }
    }
    return {{"format", kTraceFormat},
            {"program", program_invocation_short_name},
            {"limit", recording.limit},
            {"length", micros(recording.length)},
            {"dropped", dropped}};
}

Json nameEntry(const char* kind, std::size_t thread, const std::string& name) {
    Json entry = entryAt({thread}, "M", kind);
    entry["args"]["name"] = name;
    return entry;
}

}  // namespace

std::string toJson(const Recording& recording) {
    // Entry by entry: as one value, a full trace would take hundreds of megabytes.
    std::string entries = dumped(nameEntry("process_name", 0, program_invocation_short_name));
    for (std::size_t i = 0; i < recording.lanes.size(); ++i) {
        const Lane& lane = recording.lanes[i];
        entries.append(",\n").append(dumped(nameEntry("thread_name", i + 1, lane.thread)));
        for (const Event& event : lane.events) {
            entries.append(",\n").append(dumped(entryOf(event, i + 1)));
        }
    }
    addHandOvers(recording, entries);
    return R"({"displayTimeUnit":"ns","otherData":)" + dumped(summaryOf(recording)) +
           ",\n\"traceEvents\":[\n" + entries + "\n]}\n";
}

}  // namespace eddy::detail::trace
