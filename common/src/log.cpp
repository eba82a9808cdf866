#include <algorithm>
#include <array>
#include <cstdio>
#include <mutex>
#include <string>
#include <utility>

#include <eddy/errors.hpp>
#include <eddy/log.hpp>

namespace eddy {
namespace {

void writeToStandardError(LogLevel level, std::string_view line) {
    constexpr std::array kNames{"info", "warning", "error"};
    std::fprintf(stderr, "eddy: %s: %.*s\n", kNames.at(static_cast<std::size_t>(level)),
                 static_cast<int>(line.size()), line.data());
}

struct Logger {
    std::recursive_mutex mutex;  // a sink may do something that logs
    LogSink sink = writeToStandardError;
};

Logger& logger() {
    // Never destroyed: a group with static lifetime may still log while the program exits.
    static Logger& instance = *new Logger;
    return instance;
}

}  // namespace

LogSink setLogSink(LogSink sink) {
    const std::scoped_lock lock{logger().mutex};
    return std::exchange(logger().sink, std::move(sink));
}

void addToLog(LogLevel level, std::string_view text) noexcept {
    const std::scoped_lock lock{logger().mutex};
    do {
        const std::string_view line = text.substr(0, text.find('\n'));
        detail::log(level, line);
        text.remove_prefix(std::min(line.size() + 1, text.size()));
    } while (!text.empty());
}

void detail::log(LogLevel level, std::string_view line) noexcept {
    const std::scoped_lock lock{logger().mutex};
    try {
        if (logger().sink) {
            logger().sink(level, line);
        }
    } catch (...) {
        writeToStandardError(level, line);  // a broken sink must not lose the line
    }
}

void detail::logCurrentException(std::string_view culprit) noexcept {
    log(LogLevel::Warning, std::string{culprit} + " threw " + describe(std::current_exception()));
}

}  // namespace eddy
