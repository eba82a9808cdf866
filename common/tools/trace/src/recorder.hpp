#pragma once

#include <cstdio>
#include <deque>
#include <mutex>

#include <eddy/detail/trace.hpp>

#include "recording.hpp"

namespace eddy::detail::trace {

/// Keeps events in memory, up to a limit. Any thread.
class Recorder final : public Observer {
public:
    /// Becomes the observer, or throws std::logic_error if there is one. With `text`, it prints
    /// each event there as it comes, and does not keep it.
    ///
    /// A recorder is never destroyed, since a loop that is asleep will still report the end of its
    /// select. After `stop` it holds almost nothing.
    static Recorder& start(std::size_t limit, std::FILE* text);

    Recording stop();

    void record(Phase phase, std::string_view event,
                std::initializer_list<Field> fields) noexcept override;

private:
    /// Each has its own lock, which only `stop` contends for.
    struct ThreadLog {
        std::mutex mutex;
        Lane lane;
        /// For each span that has begun and not ended, its index, or nothing if it was not kept.
        std::vector<std::optional<std::size_t>> open;
    };

    Recorder(std::size_t limit, std::FILE* text) noexcept : limit_{limit}, text_{text} {}

    ThreadLog* logOfThisThread();
    bool hasRoom(Lane& lane, std::string_view event, Duration time);
    Duration elapsed() const noexcept { return std::chrono::steady_clock::now() - start_; }

    const std::size_t limit_;
    std::FILE* const text_;
    const TimePoint start_ = std::chrono::steady_clock::now();
    std::atomic<std::size_t> kept_{0};
    std::atomic<bool> stopped_{false};

    std::mutex logsMutex_;
    std::deque<ThreadLog> logs_;
};

}  // namespace eddy::detail::trace
