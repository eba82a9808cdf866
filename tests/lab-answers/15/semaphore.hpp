#pragma once

#include <cstddef>
#include <deque>
#include <list>
#include <memory>
#include <utility>

#include <eddy/coroutine.hpp>
#include <eddy/spawn.hpp>

namespace eddy::ch15 {

/// Lets a fixed number of coroutines do something at once, while the rest wait their turn. It is
/// for one loop, and must outlive its permits and its waiters.
class Semaphore {
public:
    /// One place, which is given back when this is destroyed.
    class Permit {
    public:
        /// Holds nothing.
        Permit() noexcept = default;

    private:
        friend class Semaphore;

        struct GiveBack {
            void operator()(Semaphore* owner) const noexcept { owner->release(); }
        };

        explicit Permit(Semaphore& owner) noexcept : owner_{&owner} {}

        std::unique_ptr<Semaphore, GiveBack> owner_;
    };

    explicit Semaphore(std::size_t permits);
    Semaphore(const Semaphore&) = delete;
    Semaphore& operator=(const Semaphore&) = delete;

    Coroutine<Permit> acquire();

    /// Permits that nobody has, and coroutines that have asked and have not been given one.
    std::size_t available() const noexcept;
    std::size_t waiting() const noexcept;

private:
    /// A permit has come back.
    void release() noexcept;

    // lab: begin state
    class Turn;

    std::size_t available_;
    std::list<Turn*> queue_;
    // lab: end state
};

}  // namespace eddy::ch15
