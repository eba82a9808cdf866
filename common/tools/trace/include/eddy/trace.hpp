#pragma once

#include <cstddef>
#include <memory>
#include <string>

namespace eddy {

struct TraceOptions {
    /// The most events to keep. One kind of event on one thread gets at most a tenth of that, so
    /// that a flood of tasks leaves room for the passes round them. The file says what was dropped.
    std::size_t limit = 200'000;

    /// If SIGINT or SIGTERM would simply end the program, finish the file first. A handler that the
    /// program has for either, or installs later, is left alone.
    bool finishOnSignal = true;
};

/// While it lives, records what every loop does: `eddy::TraceFile trace{"run.html"};`
/// Link `eddy::trace`. Any thread may make and destroy it, but only one may be recording at a time.
class TraceFile {
public:
    /// The name picks the format: ".html" is a page with a timeline, ".json" is for Perfetto,
    /// ".txt" is a line for each event, and "-" is those lines on standard error. Throws
    /// std::invalid_argument for any other, and std::system_error if the file cannot be made.
    explicit TraceFile(const std::string& path, const TraceOptions& options = {});
    TraceFile(const TraceFile&) = delete;
    TraceFile& operator=(const TraceFile&) = delete;

    /// Finishes, and logs a failure to do so.
    ~TraceFile();

    /// Stops recording and completes the file, or throws std::system_error. Later calls do nothing.
    void finish();

private:
    class Session;
    std::unique_ptr<Session> session_;
};

}  // namespace eddy
