// The commands that read and change keys. Each checks everything before it changes anything.

#include <array>
#include <utility>

#include "command.hpp"
#include "limits.hpp"

namespace eddy::ch12 {
namespace {

using std::int64_t;

constexpr Millis kSecond{1000};
constexpr Millis kMillisecond{1};

CommandError syntaxError() {
    return CommandError{"ERR syntax error"};
}

CommandError invalidTime(std::string_view command) {
    return CommandError{"ERR invalid expire time in " + excerpt(command) + " command"};
}

/// The moment that is `count` units from now, or nothing if it is out of range.
std::optional<Millis> fromNow(const Keyspace& keys, int64_t count, Millis unit) {
    int64_t millis = 0;
    const bool overflows = __builtin_mul_overflow(count, unit.count(), &millis) ||
                           __builtin_add_overflow(millis, keys.now().count(), &millis);
    return overflows ? std::nullopt : std::optional{Millis{millis}};
}

std::size_t lengthOf(Keyspace& keys, std::string_view key) {
    const std::string* value = keys.get(key);
    return value != nullptr ? value->size() : 0;
}

void get(const Call& call) {
    call.replies.bytesOrNull(call.keys.get(call.arguments[0]));
}

struct SetOptions {
    std::optional<bool> mustExist;  // XX or NX
    std::optional<Millis> unit;     // EX or PX
    std::string_view lifetime;
};

/// An option may be repeated, but not contradicted.
template <typename T>
void choose(std::optional<T>& choice, T value) {
    if (std::exchange(choice, value).value_or(value) != value) {
        throw syntaxError();
    }
}

SetOptions setOptionsFrom(Words words) {
    SetOptions options;
    for (std::size_t i = 0; i < words.size(); ++i) {
        if (spells(words[i], "nx") || spells(words[i], "xx")) {
            choose(options.mustExist, spells(words[i], "xx"));
        } else if ((spells(words[i], "ex") || spells(words[i], "px")) && i + 1 < words.size()) {
            choose(options.unit, spells(words[i], "ex") ? kSecond : kMillisecond);
            options.lifetime = words[++i];
        } else {
            throw syntaxError();
        }
    }
    return options;
}

void set(const Call& call) {
    const std::string_view key = call.arguments[0];
    const SetOptions options = setOptionsFrom(call.arguments.subspan(2));
    std::optional<Millis> deadline;
    if (options.unit) {
        deadline = fromNow(call.keys, integerFrom(options.lifetime), *options.unit);
        if (!deadline || *deadline <= call.keys.now()) {
            throw invalidTime("set");
        }
    }
    if (options.mustExist && *options.mustExist != (call.keys.get(key) != nullptr)) {
        call.replies.null();
        return;
    }
    call.keys.set(key, call.arguments[1], deadline);
    call.replies.status("OK");
}

void mget(const Call& call) {
    std::size_t total = 0;
    for (const std::string_view key : call.arguments) {
        total += lengthOf(call.keys, key);
    }
    if (total > kMaxReplyBytes) {  // a few bytes can ask for one large value a million times
        throw CommandError{"ERR too many bytes in one reply: the limit is " +
                           std::to_string(kMaxReplyBytes)};
    }
    call.replies.array(call.arguments.size());
    for (const std::string_view key : call.arguments) {
        call.replies.bytesOrNull(call.keys.get(key));
    }
}

void mset(const Call& call) {
    const Words words = call.arguments;
    if (words.size() % 2 != 0) {
        throw wrongArgumentCount("mset");
    }
    std::size_t growth = 0;
    for (std::size_t i = 0; i < words.size(); i += 2) {
        growth += call.keys.growthOf(words[i], words[i + 1].size());
    }
    call.keys.requireRoom(growth);
    for (std::size_t i = 0; i < words.size(); i += 2) {
        call.keys.set(words[i], words[i + 1]);
    }
    call.replies.status("OK");
}

void incrementBy(const Call& call, int64_t step) {
    // lab: begin incrementBy
    const std::string_view key = call.arguments[0];
    const std::string* old = call.keys.get(key);
    int64_t sum = 0;
    if (__builtin_add_overflow(old != nullptr ? integerFrom(*old) : 0, step, &sum)) {
        throw CommandError{"ERR increment or decrement would overflow"};
    }
    call.keys.set(key, std::to_string(sum), call.keys.deadlineOf(key));
    call.replies.integer(sum);
    // lab: end incrementBy
}

void decrby(const Call& call) {
    const int64_t step = integerFrom(call.arguments[1]);
    if (step == std::numeric_limits<int64_t>::min()) {
        throw CommandError{"ERR decrement would overflow"};
    }
    incrementBy(call, -step);
}

void append(const Call& call) {
    const std::string_view key = call.arguments[0];
    if (lengthOf(call.keys, key) + call.arguments[1].size() > kMaxWordBytes) {
        throw CommandError{"ERR string exceeds maximum allowed size: the limit is " +
                           std::to_string(kMaxWordBytes)};
    }
    call.replies.integer(static_cast<int64_t>(call.keys.append(key, call.arguments[1])));
}

void strlen(const Call& call) {
    call.replies.integer(static_cast<int64_t>(lengthOf(call.keys, call.arguments[0])));
}

void del(const Call& call) {
    call.replies.integer(std::ranges::count_if(
        call.arguments, [&call](std::string_view key) { return call.keys.erase(key); }));
}

void exists(const Call& call) {
    call.replies.integer(std::ranges::count_if(
        call.arguments, [&call](std::string_view key) { return call.keys.get(key) != nullptr; }));
}

void expire(const Call& call, Millis unit, std::string_view command) {
    if (call.arguments.size() > 2) {
        throw CommandError{"ERR unsupported option " + excerpt(call.arguments[2])};
    }
    const std::optional<Millis> deadline = fromNow(call.keys, integerFrom(call.arguments[1]), unit);
    if (!deadline) {
        throw invalidTime(command);
    }
    call.replies.integer(call.keys.expireAt(call.arguments[0], *deadline) ? 1 : 0);
}

void timeToLive(const Call& call, Millis unit) {
    constexpr int64_t kNoDeadline = -1;
    constexpr int64_t kNoKey = -2;
    if (const std::optional<Millis> deadline = call.keys.deadlineOf(call.arguments[0])) {
        const Millis left = *deadline - call.keys.now();
        call.replies.integer((left / unit) + (2 * (left % unit) >= unit ? 1 : 0));  // the nearest
    } else {
        call.replies.integer(call.keys.get(call.arguments[0]) != nullptr ? kNoDeadline : kNoKey);
    }
}

void dbsize(const Call& call) {
    call.replies.integer(static_cast<int64_t>(call.keys.size()));
}

void flushall(const Call& call) {
    const Words mode = call.arguments;
    if (mode.size() > 1 ||
        (!mode.empty() && !spells(mode[0], "sync") && !spells(mode[0], "async"))) {
        throw syntaxError();
    }
    call.keys.clear();
    call.replies.status("OK");
}

constexpr auto kKeyCommands = std::to_array<Command>({
    {"get", 1, 1, get},
    {"set", 2, kAnyNumber, set},
    {"mget", 1, kAnyNumber, mget},
    {"mset", 2, kAnyNumber, mset},
    {"incr", 1, 1, [](const Call& call) { incrementBy(call, 1); }},
    {"decr", 1, 1, [](const Call& call) { incrementBy(call, -1); }},
    {"incrby", 2, 2, [](const Call& call) { incrementBy(call, integerFrom(call.arguments[1])); }},
    {"decrby", 2, 2, decrby},
    {"append", 2, 2, append},
    {"strlen", 1, 1, strlen},
    {"del", 1, kAnyNumber, del},
    {"exists", 1, kAnyNumber, exists},
    {"expire", 2, kAnyNumber, [](const Call& call) { expire(call, kSecond, "expire"); }},
    {"pexpire", 2, kAnyNumber, [](const Call& call) { expire(call, kMillisecond, "pexpire"); }},
    {"ttl", 1, 1, [](const Call& call) { timeToLive(call, kSecond); }},
    {"pttl", 1, 1, [](const Call& call) { timeToLive(call, kMillisecond); }},
    {"dbsize", 0, 0, dbsize},
    {"flushall", 0, kAnyNumber, flushall},
});

}  // namespace

std::span<const Command> keyCommands() noexcept {
    return kKeyCommands;
}

}  // namespace eddy::ch12
