#include <algorithm>

#include <eddy/detail/messages.hpp>

#include "formats.hpp"

namespace eddy::detail::trace {
namespace {

std::string shown(const Event::Value& value) {
    if (const auto* number = std::get_if<std::int64_t>(&value)) {
        return std::to_string(*number);
    }
    const auto& text = std::get<std::string>(value);
    const bool plain = std::ranges::all_of(text, [](char c) { return c >= ' ' && c <= '~'; });
    return plain ? text : quote(text);
}

}  // namespace

void printEvent(std::FILE* file, const std::string& thread, std::size_t depth, const Event& event) {
    std::string text = std::string(2 * depth, ' ') + event.name;
    for (const auto& [key, value] : event.fields) {
        text.append(" ").append(key).append("=").append(shown(value));
    }
    // One call for the whole line, so that lines from different threads never mix.
    const std::chrono::duration<double, std::milli> time = event.start;
    std::fprintf(file, "%10.3f %-10s %s\n", time.count(), shown(thread).c_str(), text.c_str());
}

std::string describeDrops(const Recording& recording) {
    std::string text;
    for (const Lane& lane : recording.lanes) {
        for (const auto& [event, tally] : lane.tallies) {
            if (tally.dropped > 0) {
                text += "dropped " + std::to_string(tally.dropped) + " " + event + " events of " +
                        shown(lane.thread) + "\n";
            }
        }
    }
    return text;
}

}  // namespace eddy::detail::trace
