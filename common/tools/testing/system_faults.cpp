#include "testing/system_faults.hpp"

#include <array>
#include <atomic>
#include <cerrno>
#include <deque>
#include <mutex>

namespace eddy::testing {
namespace {

struct Script {
    // Relaxed, and read without the lock: a lock in every call would order the loops' threads, and
    // so hide their races from the thread sanitizer.
    std::atomic<std::size_t> calls{0};
    std::atomic<bool> armed{false};
    std::deque<int> errors;
};

struct Faults {
    std::mutex mutex;
    std::array<Script, static_cast<std::size_t>(Call::StartThread) + 1> scripts;
    FakeNames::LookUp lookUp;
    std::atomic<std::size_t> mostBytes{SIZE_MAX};
};

Faults& faults() {
    static Faults& instance = *new Faults;  // a descriptor may be closed as the program exits
    return instance;
}

Script& scriptFor(Call call) {
    return faults().scripts.at(static_cast<std::size_t>(call));
}

}  // namespace

bool fails(Call call) {
    Script& script = scriptFor(call);
    script.calls.fetch_add(1, std::memory_order_relaxed);
    if (!script.armed.load(std::memory_order_relaxed)) {
        return false;
    }
    const std::scoped_lock lock{faults().mutex};
    if (script.errors.empty()) {
        return false;
    }
    errno = script.errors.front();
    script.errors.pop_front();
    return errno != 0;
}

FakeNames::LookUp fakeLookUp() {
    const std::scoped_lock lock{faults().mutex};
    return faults().lookUp;
}

std::size_t callCount(Call call) {
    return scriptFor(call).calls;
}

FailingCalls::FailingCalls(Call call, const std::vector<int>& errors) : call_{call} {
    const std::scoped_lock lock{faults().mutex};
    scriptFor(call).errors.assign(errors.begin(), errors.end());
    scriptFor(call).armed = true;
}

FailingCalls::~FailingCalls() {
    const std::scoped_lock lock{faults().mutex};
    scriptFor(call_).errors.clear();
    scriptFor(call_).armed = false;
}

bool FailingCalls::spent() const {
    const std::scoped_lock lock{faults().mutex};
    return scriptFor(call_).errors.empty();
}

FakeNames::FakeNames(LookUp lookUp) {
    const std::scoped_lock lock{faults().mutex};
    faults().lookUp = std::move(lookUp);
}

FakeNames::~FakeNames() {
    const std::scoped_lock lock{faults().mutex};
    faults().lookUp = nullptr;
}

ShortCalls::ShortCalls(std::size_t most) {
    faults().mostBytes = most;
}

ShortCalls::~ShortCalls() {
    faults().mostBytes = SIZE_MAX;
}

std::size_t mostBytesInACall() {
    return faults().mostBytes.load(std::memory_order_relaxed);
}

}  // namespace eddy::testing
