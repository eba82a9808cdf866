// The names of days and months are the C locale's, which a program has until it asks for another.

#include "http_date.hpp"

#include <array>

namespace eddy::ch13 {
namespace {

constexpr const char* kDateFormat = "%a, %d %b %Y %H:%M:%S GMT";

}  // namespace

std::string httpDate(std::time_t time) {
    std::tm fields{};
    ::gmtime_r(&time, &fields);
    std::array<char, 64> text{};
    return {text.data(), std::strftime(text.data(), text.size(), kDateFormat, &fields)};
}

std::string_view httpDateNow() {
    thread_local std::time_t madeAt = -1;
    thread_local std::string date;
    if (const std::time_t now = std::time(nullptr); now != madeAt) {
        madeAt = now;
        date = httpDate(now);
    }
    return date;
}

std::optional<std::time_t> timeIn(std::string_view date) {
    const std::string text{date};
    for (const char* format : {kDateFormat, "%A, %d-%b-%y %H:%M:%S GMT", "%a %b %e %H:%M:%S %Y"}) {
        std::tm fields{};
        if (::strptime(text.c_str(), format, &fields) == text.c_str() + text.size()) {
            return ::timegm(&fields);
        }
    }
    return std::nullopt;
}

}  // namespace eddy::ch13
