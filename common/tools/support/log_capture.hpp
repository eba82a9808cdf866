#pragma once

#include <exception>
#include <string>
#include <string_view>
#include <utility>

#include <eddy/log.hpp>

#include "support/journal.hpp"

namespace eddy::support {

/// While it lives, the library's log comes here and not to standard error.
class LogCapture : public Journal {
public:
    LogCapture()
        : previous_{setLogSink(
              [this](LogLevel /*level*/, std::string_view line) { add(std::string{line}); })} {}
    LogCapture(const LogCapture&) = delete;
    LogCapture& operator=(const LogCapture&) = delete;
    ~LogCapture() {
        setLogSink(std::move(previous_));
        if (std::uncaught_exceptions() > 0) {  // something has gone wrong, and the log may say what
            for (const std::string& line : lines()) {
                detail::log(LogLevel::Warning, line);
            }
        }
    }

private:
    LogSink previous_;
};

}  // namespace eddy::support
