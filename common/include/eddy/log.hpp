#pragma once

#include <cstdint>
#include <functional>
#include <string_view>

namespace eddy {

enum class LogLevel : std::uint8_t { Info, Warning, Error };

/// Receives the library's log, one line at a time and never from two threads at once.
using LogSink = std::function<void(LogLevel, std::string_view line)>;

/// Replaces the sink, which at first writes to standard error, and returns the old one.
/// An empty sink discards everything. Any thread, but not from inside the sink.
LogSink setLogSink(LogSink sink);

/// Sends text of your own to the same sink. The lines of a longer text, such as a hex dump, go one
/// by one with no other thread's between them. Any thread, and it waits for the sink.
void addToLog(LogLevel level, std::string_view text) noexcept;

namespace detail {

void log(LogLevel level, std::string_view line) noexcept;

/// Call it in a catch block: logs "`culprit` threw Type: what()".
void logCurrentException(std::string_view culprit) noexcept;

}  // namespace detail
}  // namespace eddy
