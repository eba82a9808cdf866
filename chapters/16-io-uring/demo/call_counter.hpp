#pragma once

#include <cstddef>

#include <eddy/detail/trace.hpp>

namespace eddy::ch16 {

/// Counts the system calls that one thread's loop makes for I/O, by the trace event that goes with
/// each. It stands in front of any other observer, and must outlive the loops.
class CallCounter final : public detail::trace::Observer {
public:
    CallCounter() noexcept : next_{detail::trace::observer.exchange(this)} {}
    CallCounter(const CallCounter&) = delete;
    CallCounter& operator=(const CallCounter&) = delete;
    ~CallCounter() override { detail::trace::observer = next_; }

    struct Counts {
        std::size_t receives = 0;
        std::size_t sends = 0;
        std::size_t waits = 0;  // epoll_wait, or io_uring_enter
    };

    /// What the calling thread has made since it last asked.
    static Counts take() noexcept;

    void record(detail::trace::Phase phase, std::string_view event,
                std::initializer_list<detail::trace::Field> fields) noexcept override;

private:
    detail::trace::Observer* next_;
};

}  // namespace eddy::ch16
