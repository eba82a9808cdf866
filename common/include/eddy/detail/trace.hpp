#pragma once

#include <atomic>
#include <concepts>
#include <cstdint>
#include <initializer_list>
#include <string_view>
#include <variant>

namespace eddy::detail::trace {

/// One named number or text in an event. Text lasts only for the call that reports it.
struct Field {
    Field(std::string_view name, std::string_view text) noexcept : key{name}, value{text} {}
    Field(std::string_view name, std::integral auto number) noexcept
        : key{name}, value{static_cast<std::int64_t>(number)} {}

    std::string_view key;
    std::variant<std::int64_t, std::string_view> value;
};

enum class Phase : std::uint8_t { Instant, Begin, End };

/// Sees what the loops do. Each event is reported on the thread where it happens.
class Observer {
public:
    virtual ~Observer() = default;
    virtual void record(Phase phase, std::string_view event,
                        std::initializer_list<Field> fields) noexcept = 0;
};

/// The observer, or null when tracing is off. It must outlive every loop that may have seen it.
inline std::atomic<Observer*> observer{nullptr};

/// Reports the end of an event when it goes out of scope, if the beginning was reported.
class Span {
public:
    Span() noexcept = default;
    Span(const Span&) = delete;
    Span& operator=(const Span&) = delete;

    [[gnu::always_inline]] ~Span() {
        if (observer_ != nullptr) [[unlikely]] {
            observer_->record(Phase::End, {}, {});
        }
    }

    Observer* audience() const noexcept { return observer_; }

private:
    Observer* observer_ = observer.load(std::memory_order_acquire);
};

}  // namespace eddy::detail::trace

// These are macros so that the fields are not even worked out while tracing is off. The cold lambda
// keeps that code out of its caller, which would otherwise save registers for it on every call.
#define EDDY_TRACE_TO(observer, phase, event, ...)                                      \
    if (auto* const traceTo = (observer)) [[unlikely]] {                                \
        [&]() __attribute__((cold, noinline)) {                                         \
            traceTo->record(::eddy::detail::trace::Phase::phase, event, {__VA_ARGS__}); \
        }();                                                                            \
    }                                                                                   \
    static_assert(true)

/// Reports something that takes no time: `EDDY_TRACE("rebuild", {"keys", count});`
#define EDDY_TRACE(event, ...)                                                                     \
    EDDY_TRACE_TO(::eddy::detail::trace::observer.load(std::memory_order_acquire), Instant, event, \
                  __VA_ARGS__)

/// Reports something that lasts until the end of the enclosing block.
#define EDDY_TRACE_SPAN(event, ...)              \
    const ::eddy::detail::trace::Span traceSpan; \
    EDDY_TRACE_TO(traceSpan.audience(), Begin, event, __VA_ARGS__)
