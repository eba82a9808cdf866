#pragma once

#include <ctime>
#include <optional>
#include <string>
#include <string_view>

namespace eddy::ch13 {

/// Such as "Sun, 06 Nov 1994 08:49:37 GMT".
std::string httpDate(std::time_t time);

/// The same for this moment. It lasts until the thread's next call.
std::string_view httpDateNow();

/// Reads that form, or either of the two older ones.
std::optional<std::time_t> timeIn(std::string_view date);

}  // namespace eddy::ch13
