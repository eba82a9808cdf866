#include "lifetime.hpp"

#include "command.hpp"

namespace eddy::ch12 {
namespace {

CommandError invalidTime(std::string_view command) {
    return CommandError{"ERR invalid expire time in " + excerpt(command) + " command"};
}

}  // namespace

Millis deadlineAfter(const Keyspace& keys, std::string_view count, Millis unit,
                     std::string_view command) {
    std::int64_t millis = 0;
    if (__builtin_mul_overflow(integerFrom(count), unit.count(), &millis) ||
        __builtin_add_overflow(millis, keys.now().count(), &millis)) {
        throw invalidTime(command);
    }
    return Millis{millis};
}

Millis futureDeadlineAfter(const Keyspace& keys, std::string_view count, Millis unit,
                           std::string_view command) {
    const Millis deadline = deadlineAfter(keys, count, unit, command);
    if (deadline <= keys.now()) {
        throw invalidTime(command);
    }
    return deadline;
}

}  // namespace eddy::ch12
