#pragma once

namespace eddy::detail {

class Fiber;

/// Fibers that wait for their turn, oldest first. The links are in the fibers, so it never
/// allocates, and a `constinit thread_local` one needs no guard. One thread only.
class RunQueue {
public:
    /// One fiber's links. It must be taken out of the queue before it is destroyed.
    class Place {
    public:
        explicit Place(Fiber& fiber) noexcept : fiber_{&fiber} {}

    private:
        friend class RunQueue;

        Fiber* fiber_;
        Place* before_ = nullptr;
        Place* behind_ = nullptr;
        bool queued_ = false;
    };

    /// Does nothing if it is in the queue already.
    void push(Place& place) noexcept;

    /// Does nothing if it is not in the queue.
    void remove(Place& place) noexcept;

    /// Null if the queue is empty.
    Fiber* pop() noexcept;

private:
    Place* first_ = nullptr;
    Place* last_ = nullptr;
};

}  // namespace eddy::detail
