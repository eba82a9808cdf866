#pragma once

#include <functional>
#include <string_view>
#include <utility>

#include <eddy/detail/trace.hpp>

namespace eddy::testing {

/// Calls `action` at each trace event of one name, on the thread that reports it. A test can use
/// that to stop a thread at an exact point. Make it before the loops, so that it outlives them.
class TraceHook final : public detail::trace::Observer {
public:
    TraceHook(std::string_view event, std::function<void()> action)
        : event_{event}, action_{std::move(action)} {
        detail::trace::observer = this;
    }
    TraceHook(const TraceHook&) = delete;
    TraceHook& operator=(const TraceHook&) = delete;
    ~TraceHook() override { detail::trace::observer = nullptr; }

    void record(detail::trace::Phase /*phase*/, std::string_view event,
                std::initializer_list<detail::trace::Field> /*fields*/) noexcept override {
        if (event == event_) {
            action_();
        }
    }

private:
    std::string_view event_;
    std::function<void()> action_;
};

}  // namespace eddy::testing
