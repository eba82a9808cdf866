#pragma once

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
    ~LogCapture() { setLogSink(std::move(previous_)); }

private:
    LogSink previous_;
};

}  // namespace eddy::support
