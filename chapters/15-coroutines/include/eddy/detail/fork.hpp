#pragma once

#include <coroutine>
#include <cstddef>
#include <cstdint>
#include <list>
#include <vector>

#include <eddy/detail/fiber.hpp>

namespace eddy::detail {

/// Runs each of one or more frames as a fiber, on the loop of the fiber that awaits it. None of
/// them outlives the wait.
class Fork : public Awaiter {
public:
    /// A branch that throws ends the wait in either case.
    enum class Until : std::uint8_t { OneHasEnded, AllHaveEnded };

    Fork(std::vector<FramePtr> frames, Until until);

    void await_suspend(std::coroutine_handle<> suspended);

    /// The index of the branch whose end ended the wait.
    std::size_t await_resume() const noexcept;

private:
    // lab: begin state
    void onBranchEnded(std::size_t index, bool threw);

    std::vector<FramePtr> frames_;
    std::size_t endsAwaited_;
    std::size_t last_ = 0;
    Fiber* parent_ = nullptr;
    std::list<Fiber> branches_;
    // lab: end state
};

}  // namespace eddy::detail
