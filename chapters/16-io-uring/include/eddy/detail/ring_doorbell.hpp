#pragma once

#include <array>

#include <eddy/detail/event_fd.hpp>
#include <eddy/detail/operation.hpp>

namespace eddy::detail {

/// Chapter 02's doorbell on a ring. A read of it is always waiting, so to ring it is to complete
/// that read, which resets it too. The loop only, but for `wakeUp`.
class RingDoorbell final : public Participant, private Operation {
public:
    explicit RingDoorbell(Proactor& proactor) : Operation{static_cast<Participant&>(*this)} {
        join(proactor, nullptr);
        markDue();
    }

    void wakeUp() const noexcept { bell_.ring(); }

    /// Has it leave, once the kernel has let go of `count_`.
    void stop() {
        stopped_ = true;
        markDue();
    }

private:
    bool prepare() override {
        if (stopped_) {
            cancel();
        } else if (!isInKernel()) {
            ring().read(*this, bell_.fd(), count_, 0);
            started();
        }
        return !isInKernel();
    }

    void react() override {
        if (stopped_ && !isInKernel()) {
            leave();
        }
    }

    void onResult(const Completion& /*completion*/) override {}

    /// A loop that is shutting down still takes tasks.
    void closeNow() override {}

    EventFd bell_;
    std::array<char, sizeof(std::uint64_t)> count_{};
    bool stopped_ = false;
};

}  // namespace eddy::detail
