#include <eddy/errors.hpp>
#include <eddy/log.hpp>
#include <eddy/trace.hpp>

#include "formats.hpp"
#include "recorder.hpp"
#include "signal_watch.hpp"

namespace eddy {

using namespace detail::trace;

class TraceFile::Session {
public:
    Session(std::string path, const TraceOptions& options)
        : path_{std::move(path)},
          file_{open(options)},
          recorder_{&Recorder::start(options.limit, isText() ? file_.get() : nullptr)} {
        if (options.finishOnSignal) {
            signalWatch_.emplace([this] { finishOrLog(); });
        }
    }

    void finish() {
        const std::scoped_lock lock{mutex_};
        const File file = std::move(file_);
        if (!file) {
            return;
        }
        const std::string text = endOfFile(recorder_->stop());
        std::fwrite(text.data(), 1, text.size(), file.get());
        if (std::fflush(file.get()) != 0 || std::ferror(file.get()) != 0) {
            detail::throwErrno("cannot write the trace to", path_);
        }
    }

    void finishOrLog() noexcept {
        try {
            finish();
        } catch (...) {
            detail::logCurrentException("finishing a trace");
        }
    }

private:
    using File = std::unique_ptr<std::FILE, int (*)(std::FILE*)>;

    bool isText() const noexcept { return path_ == "-" || path_.ends_with(".txt"); }

    /// All the checks come first, so that a mistake does not empty a file.
    File open(const TraceOptions& options) const {
        if (!isText() && !path_.ends_with(".json") && !path_.ends_with(".html")) {
            throw std::invalid_argument{"cannot trace to " + path_ +
                                        ": the name must end in .html, .json or .txt, or be -"};
        }
        if (options.limit == 0) {
            throw std::invalid_argument{"a trace's limit must be at least 1"};
        }
        if (observer != nullptr) {
            throw std::logic_error{"another trace is being recorded"};
        }
        File file = path_ == "-" ? File{stderr, std::fflush}
                                 : File{std::fopen(path_.c_str(), "we"), std::fclose};
        if (!file) {
            detail::throwErrno("cannot write the trace to", path_);
        }
        return file;
    }

    std::string endOfFile(const Recording& recording) const {
        if (isText()) {
            return describeDrops(recording);
        }
        return path_.ends_with(".json") ? toJson(recording) : toPage(toJson(recording));
    }

    const std::string path_;
    std::mutex mutex_;
    File file_;
    Recorder* recorder_;
    std::optional<SignalWatch> signalWatch_;
};

TraceFile::TraceFile(const std::string& path, const TraceOptions& options)
    : session_{std::make_unique<Session>(path, options)} {}

TraceFile::~TraceFile() {
    if (session_) {
        session_->finishOrLog();
    }
}

void TraceFile::finish() {
    if (const std::unique_ptr<Session> session = std::move(session_)) {
        session->finish();
    }
}

}  // namespace eddy
