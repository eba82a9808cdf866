#include "demo/text_trace.hpp"

#include <algorithm>

#include <eddy/detail/text.hpp>
#include <eddy/detail/thread_name.hpp>
#include <eddy/errors.hpp>

#include "support/deadline.hpp"

namespace eddy::demo {
namespace {

using detail::trace::Field;
using detail::trace::Phase;

std::string show(const Field& field) {
    if (const auto* number = std::get_if<std::int64_t>(&field.value)) {
        return std::to_string(*number);
    }
    const std::string_view text = *std::get_if<std::string_view>(&field.value);
    const bool plain = std::ranges::all_of(text, [](char c) { return c >= ' ' && c <= '~'; });
    return plain ? std::string{text} : detail::quote(text);
}

}  // namespace

TextTrace::TextTrace(const std::string& path)
    : file_{path == "-" ? stderr : std::fopen(path.c_str(), "we"),
            path == "-" ? std::fflush : std::fclose},
      start_{support::now()} {
    if (!file_) {
        detail::throwErrno("cannot write the trace to", path);
    }
    detail::trace::observer = this;
}

TextTrace::~TextTrace() {
    detail::trace::observer = nullptr;
}

void TextTrace::record(Phase phase, std::string_view event,
                       std::initializer_list<Field> fields) noexcept {
    thread_local std::size_t depth = 0;
    if (phase == Phase::End) {
        --depth;
        return;
    }
    std::string text(2 * depth, ' ');
    text += event;
    for (const Field& field : fields) {
        text.append(" ").append(field.key).append("=").append(show(field));
    }
    depth += phase == Phase::Begin ? 1U : 0U;

    // One call for the whole line, so that lines from different threads never mix.
    const std::chrono::duration<double, std::milli> elapsed = support::now() - start_;
    std::fprintf(file_.get(), "%10.3f %-10s %s\n", elapsed.count(), detail::threadName().c_str(),
                 text.c_str());
}

}  // namespace eddy::demo
