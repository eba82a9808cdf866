#pragma once

#include "keyspace.hpp"

// How long a key has to live, as commands spell it.
namespace eddy::ch12 {

inline constexpr Millis kSecond{1000};
inline constexpr Millis kMillisecond{1};

/// The moment that is `count` units from now. It may be in the past. Throws a CommandError that
/// names `command` if the moment does not fit in 64 bits.
Millis deadlineAfter(const Keyspace& keys, std::string_view count, Millis unit,
                     std::string_view command);

/// The same, but it also refuses a moment that has come already.
Millis futureDeadlineAfter(const Keyspace& keys, std::string_view count, Millis unit,
                           std::string_view command);

}  // namespace eddy::ch12
