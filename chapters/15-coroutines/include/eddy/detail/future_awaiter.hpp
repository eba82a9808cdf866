#pragma once

#include <coroutine>
#include <cstdint>
#include <memory>
#include <utility>

#include <eddy/detail/fiber.hpp>
#include <eddy/future.hpp>

namespace eddy::detail {

/// What becomes of a future if the coroutine that waits for it is destroyed.
enum class IfAbandoned : std::uint8_t { Keep, Cancel };

/// The part of awaiting a future that needs no type. Any thread may complete the future.
class FutureWait : public Awaiter {
public:
    FutureWait(FutureState& future, IfAbandoned ifAbandoned);
    FutureWait(FutureWait&&) noexcept = default;
    ~FutureWait();

    bool await_ready() const noexcept;
    void await_suspend(std::coroutine_handle<> suspended);

private:
    // lab: begin state
    std::shared_ptr<FutureState> future_;
    IfAbandoned ifAbandoned_;
    FutureState::ListenerPlace listener_;
    // Held while a fiber waits. The listener checks that it is still there.
    std::shared_ptr<Fiber*> waiting_;
    // lab: end state
};

template <AnyFuture SomeFuture>
class FutureAwaiter : public FutureWait {
public:
    FutureAwaiter(SomeFuture future, IfAbandoned ifAbandoned)
        : FutureWait{sharedState(future), ifAbandoned}, awaited_{std::move(future)} {}

    /// It is done, so this returns or throws at once.
    auto await_resume() const { return awaited_.sync(); }

private:
    SomeFuture awaited_;
};

}  // namespace eddy::detail
