#pragma once

#include <cstdint>

#include <eddy/detail/proactor.hpp>

namespace eddy::detail {

/// One request at a time, and what the kernel may still do about it. Completions find it by its
/// address, so it must stay where it is for as long as `isInKernel()`. The loop only.
class Operation {
public:
    explicit Operation(Participant& owner) noexcept : owner_{&owner} {}
    Operation(const Operation&) = delete;
    Operation& operator=(const Operation&) = delete;

    /// Whether any completion is still to come, a cancel's included. If none is, it can be used for
    /// another request, or destroyed.
    bool isInKernel() const noexcept;

    /// Call it straight after giving it to the ring.
    void started() noexcept;

    /// Has the request end soon, if there is one. Results may still come until it has.
    void cancel();

    /// For the proactor, which calls it with each completion that names this operation.
    void complete(const Completion& completion);

    Participant& owner() const noexcept { return *owner_; }

protected:
    ~Operation() = default;

    /// Takes note of one of the request's own completions. It must call no handler.
    virtual void onResult(const Completion& completion) = 0;

private:
    Participant* owner_;
    // lab: begin state
    enum class Cancel : std::uint8_t { None, Asked, Accepted };

    bool running_ = false;
    Cancel cancel_ = Cancel::None;
    // lab: end state
};

}  // namespace eddy::detail
