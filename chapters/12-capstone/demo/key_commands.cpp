// The commands that read and change keys. Each checks everything before it changes anything.

#include <utility>

#include "command.hpp"
#include "lifetime.hpp"
#include "limits.hpp"

namespace eddy::ch12 {
namespace {

using std::int64_t;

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
        deadline = futureDeadlineAfter(call.keys, options.lifetime, *options.unit, "set");
    }
    if (options.mustExist && *options.mustExist != (call.keys.get(key) != nullptr)) {
        call.replies.null();
        return;
    }
    call.keys.set(key, call.arguments[1], deadline);
    call.replies.status("OK");
}

void setex(const Call& call) {
    const Millis deadline = futureDeadlineAfter(call.keys, call.arguments[1], kSecond, "setex");
    call.keys.set(call.arguments[0], call.arguments[2], deadline);
    call.replies.status("OK");
}

void mget(const Call& call) {
    std::size_t total = 0;
    for (const std::string_view key : call.arguments) {
        total += lengthOf(call.keys, key);
    }
    if (total > kMaxReplyBytes) {  // a few bytes can ask for one large value a million times
        throw replyTooLarge();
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
    const std::string_view key = call.arguments[0];
    const std::string* old = call.keys.get(key);
    int64_t sum = 0;
    if (__builtin_add_overflow(old != nullptr ? integerFrom(*old) : 0, step, &sum)) {
        throw CommandError{"ERR increment or decrement would overflow"};
    }
    call.keys.set(key, std::to_string(sum), call.keys.deadlineOf(key));
    call.replies.integer(sum);
}

void incrby(const Call& call) {
    incrementBy(call, integerFrom(call.arguments[1]));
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
        throw pastLimit("string exceeds maximum allowed size", kMaxWordBytes);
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
    {"get", Kind::Read, 1, 1, get},
    {"set", Kind::Write, 2, kAnyNumber, set},
    {"setex", Kind::Write, 3, 3, setex},
    {"mget", Kind::Read, 1, kAnyNumber, mget},
    {"mset", Kind::Write, 2, kAnyNumber, mset},
    {"incr", Kind::Write, 1, 1, [](const Call& call) { incrementBy(call, 1); }},
    {"decr", Kind::Write, 1, 1, [](const Call& call) { incrementBy(call, -1); }},
    {"incrby", Kind::Write, 2, 2, incrby},
    {"decrby", Kind::Write, 2, 2, decrby},
    {"append", Kind::Write, 2, 2, append},
    {"strlen", Kind::Read, 1, 1, strlen},
    {"del", Kind::Write, 1, kAnyNumber, del},
    {"exists", Kind::Read, 1, kAnyNumber, exists},
    {"dbsize", Kind::Read, 0, 0, dbsize},
    {"flushall", Kind::Write, 0, kAnyNumber, flushall},
    {"flushdb", Kind::Write, 0, kAnyNumber, flushall},  // there is only one database
});

}  // namespace

CommandTable keyCommands() noexcept {
    return kKeyCommands;
}

}  // namespace eddy::ch12
