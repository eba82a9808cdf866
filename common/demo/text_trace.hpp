#pragma once

#include <cstdio>
#include <memory>
#include <string>

#include <eddy/clock.hpp>
#include <eddy/detail/trace.hpp>

namespace eddy::demo {

/// While it lives, writes each event as a line: milliseconds since the start, the thread, the
/// event and its fields. An event is indented under the one that it happened in.
class TextTrace final : public detail::trace::Observer {
public:
    /// Writes to the file `path`, or to standard error for "-".
    explicit TextTrace(const std::string& path);
    TextTrace(const TextTrace&) = delete;
    TextTrace& operator=(const TextTrace&) = delete;
    ~TextTrace() override;

    void record(detail::trace::Phase phase, std::string_view event,
                std::initializer_list<detail::trace::Field> fields) noexcept override;

private:
    std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_;
    TimePoint start_;
};

}  // namespace eddy::demo
