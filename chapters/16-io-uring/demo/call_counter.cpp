#include "call_counter.hpp"

#include <utility>

namespace eddy::ch16 {
namespace {

constinit thread_local CallCounter::Counts counts;

}  // namespace

CallCounter::Counts CallCounter::take() noexcept {
    return std::exchange(counts, {});
}

void CallCounter::record(detail::trace::Phase phase, std::string_view event,
                         std::initializer_list<detail::trace::Field> fields) noexcept {
    if (event == "recv") {
        ++counts.receives;
    } else if (event == "send") {
        ++counts.sends;
    } else if (event == "select" || event == "enter") {
        ++counts.waits;
    }
    if (next_ != nullptr) {
        next_->record(phase, event, fields);
    }
}

}  // namespace eddy::ch16
