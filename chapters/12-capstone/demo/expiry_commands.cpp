// The commands that read and change a key's deadline.

#include "command.hpp"
#include "lifetime.hpp"

namespace eddy::ch12 {
namespace {

/// What must be true of a key's old deadline for it to be replaced.
struct Conditions {
    bool none = false;    // NX
    bool some = false;    // XX
    bool later = false;   // GT: the new one is later
    bool sooner = false;  // LT

    /// A key with no deadline lives for ever, and no new deadline is later than that.
    bool allow(std::optional<Millis> old, Millis wanted) const noexcept {
        if (!old) {
            return !some && !later;
        }
        return !none && (!later || wanted > *old) && (!sooner || wanted < *old);
    }
};

Conditions conditionsFrom(Words words) {
    Conditions wants;
    for (const std::string_view word : words) {
        if (spells(word, "nx")) {
            wants.none = true;
        } else if (spells(word, "xx")) {
            wants.some = true;
        } else if (spells(word, "gt")) {
            wants.later = true;
        } else if (spells(word, "lt")) {
            wants.sooner = true;
        } else {
            throw CommandError{"ERR unsupported option " + excerpt(word)};
        }
    }
    if (wants.none && (wants.some || wants.later || wants.sooner)) {
        throw CommandError{"ERR NX cannot go with XX, GT or LT"};
    }
    if (wants.later && wants.sooner) {
        throw CommandError{"ERR GT cannot go with LT"};
    }
    return wants;
}

void expireAfter(const Call& call, Millis unit, std::string_view command) {
    const std::string_view key = call.arguments[0];
    const Conditions conditions = conditionsFrom(call.arguments.subspan(2));
    const Millis deadline = deadlineAfter(call.keys, call.arguments[1], unit, command);
    const bool changed =
        conditions.allow(call.keys.deadlineOf(key), deadline) && call.keys.expireAt(key, deadline);
    call.replies.integer(changed ? 1 : 0);
}

void expire(const Call& call) {
    expireAfter(call, kSecond, "expire");
}

void pexpire(const Call& call) {
    expireAfter(call, kMillisecond, "pexpire");
}

void timeToLive(const Call& call, Millis unit) {
    constexpr std::int64_t kNoDeadline = -1;
    constexpr std::int64_t kNoKey = -2;
    if (const std::optional<Millis> deadline = call.keys.deadlineOf(call.arguments[0])) {
        const Millis left = *deadline - call.keys.now();
        call.replies.integer((left / unit) + (2 * (left % unit) >= unit ? 1 : 0));  // the nearest
    } else {
        call.replies.integer(call.keys.get(call.arguments[0]) != nullptr ? kNoDeadline : kNoKey);
    }
}

constexpr auto kExpiryCommands = std::to_array<Command>({
    {"expire", Kind::Write, 2, kAnyNumber, expire},
    {"pexpire", Kind::Write, 2, kAnyNumber, pexpire},
    {"ttl", Kind::Read, 1, 1, [](const Call& call) { timeToLive(call, kSecond); }},
    {"pttl", Kind::Read, 1, 1, [](const Call& call) { timeToLive(call, kMillisecond); }},
});

}  // namespace

CommandTable expiryCommands() noexcept {
    return kExpiryCommands;
}

}  // namespace eddy::ch12
