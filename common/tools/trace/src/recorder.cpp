#include "recorder.hpp"

#include <memory>
#include <utility>

#include <eddy/detail/thread.hpp>

#include "formats.hpp"

namespace eddy::detail::trace {
namespace {

constexpr std::size_t kLongestText = 256;
constexpr std::size_t kMostThreads = 1024;

Event eventFrom(std::string_view name, std::initializer_list<Field> fields, Duration time) {
    Event event{.name = std::string{name}, .start = time};
    event.fields.reserve(fields.size());
    for (const auto& [key, value] : fields) {
        if (const auto* number = std::get_if<std::int64_t>(&value)) {
            event.fields.emplace_back(key, *number);
        } else if (const auto text = std::get<std::string_view>(value); !text.empty()) {
            event.fields.emplace_back(key, std::string{text.substr(0, kLongestText)});
        }
    }
    return event;
}

}  // namespace

Recorder& Recorder::start(std::size_t limit, std::FILE* text) {
    std::unique_ptr<Recorder> recorder{new Recorder{limit, text}};
    Observer* none = nullptr;
    if (!observer.compare_exchange_strong(none, recorder.get())) {
        throw std::logic_error{"another trace is being recorded"};
    }
    static std::mutex mutex;
    static auto& all =
        *new std::vector<std::unique_ptr<Recorder>>;  // so that none counts as a leak
    const std::scoped_lock lock{mutex};
    return *all.emplace_back(std::move(recorder));
}

Recorder::ThreadLog* Recorder::logOfThisThread() {
    thread_local const Recorder* owner = nullptr;
    thread_local ThreadLog* log = nullptr;
    if (std::exchange(owner, this) != this) {
        const std::scoped_lock lock{logsMutex_};
        log = logs_.size() < kMostThreads ? &logs_.emplace_back() : nullptr;
        if (log != nullptr) {
            log->lane.thread = threadName();
        }
    }
    return log;
}

bool Recorder::hasRoom(Lane& lane, std::string_view event, Duration time) {
    auto found = lane.tallies.find(event);
    if (found == lane.tallies.end()) {
        found = lane.tallies.emplace(event, Tally{}).first;
    }
    Tally& tally = found->second;
    if (10 * tally.kept < limit_ && kept_ < limit_ && kept_.fetch_add(1) < limit_) {
        ++tally.kept;
        return true;
    }
    tally.firstDropped = tally.dropped++ == 0 ? time : tally.firstDropped;
    tally.lastDropped = time;
    return false;
}

void Recorder::record(Phase phase, std::string_view event,
                      std::initializer_list<Field> fields) noexcept {
    ThreadLog* log = stopped_ ? nullptr : logOfThisThread();
    if (log == nullptr) {
        return;
    }
    const std::scoped_lock lock{log->mutex};
    if (stopped_) {
        return;
    }
    const Duration time = elapsed();
    std::vector<Event>& events = log->lane.events;
    if (phase == Phase::End) {
        if (const std::optional<std::size_t> span = log->open.back()) {
            events[*span].end = time;
        }
        log->open.pop_back();
        return;
    }
    std::optional<std::size_t> index;
    if (const bool room = hasRoom(log->lane, event, time); room && text_ != nullptr) {
        printEvent(text_, log->lane.thread, log->open.size(), eventFrom(event, fields, time));
    } else if (room) {
        index = events.size();
        events.push_back(eventFrom(event, fields, time));
    }
    if (phase == Phase::Begin) {
        log->open.push_back(index);
    }
}

Recording Recorder::stop() {
    observer = nullptr;
    stopped_ = true;
    Recording recording{.limit = limit_};
    const std::scoped_lock lock{logsMutex_};
    for (ThreadLog& log : logs_) {
        const std::scoped_lock laneLock{log.mutex};
        recording.length = elapsed();
        for (const std::optional<std::size_t>& unfinished : log.open) {
            if (unfinished) {
                log.lane.events[*unfinished].end = recording.length;
            }
        }
        recording.lanes.push_back(std::exchange(log.lane, {}));
    }
    return recording;
}

}  // namespace eddy::detail::trace
