#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <vector>

#include <eddy/detail/ring.hpp>

namespace eddy::detail {

class Proactor;

/// Something that has operations on a loop's ring, as a Selectable has a key. The loop only.
class Participant {
public:
    /// Has `prepare` called before the next submission. It does nothing unless this has joined.
    void markDue();

    Ring& ring() const noexcept { return *ring_; }

protected:
    Participant() = default;
    ~Participant() = default;

    /// From here until it leaves, the proactor keeps `share`.
    void join(Proactor& proactor, std::shared_ptr<void> share);

    /// None of its operations may be in the kernel. The share is kept to the end of the pass.
    void leave();

    /// Makes whatever requests are now needed, and calls no handler. It returns true if it has
    /// something to report already, and `react` is then called in the next pass, with no sleep.
    virtual bool prepare() = 0;

    /// Acts on what its operations have noted. Every completion of the pass has been noted by now.
    /// `prepare` follows, and there may be nothing to do.
    virtual void react() = 0;

    /// The loop is ending, or one of those has thrown. It must leave as soon as it can.
    virtual void closeNow() = 0;

private:
    friend class Proactor;

    Proactor* proactor_ = nullptr;
    Ring* ring_ = nullptr;
    std::size_t place_ = 0;
    bool isDue_ = false;
};

/// A ring, and those who use it. It is to completions what the Selector is to readiness.
class Proactor {
public:
    explicit Proactor(std::unique_ptr<Ring> ring) noexcept : ring_{std::move(ring)} {}

    Ring& ring() noexcept { return *ring_; }
    std::size_t size() const noexcept { return members_.size(); }

    /// Has each participant that is due make its requests. Returns whether any is still due.
    bool prepare();

    /// Gives each completion to its operation, and then has each participant that is due react.
    void dispatch(std::span<const Completion> completions);

    void closeAll();

private:
    friend class Participant;

    struct Member {
        Participant* participant;
        std::shared_ptr<void> share;
    };

    template <typename Call>
    static void guarded(Participant& participant, Call call);

    std::unique_ptr<Ring> ring_;
    std::vector<Member> members_;
    std::vector<Participant*> due_;
    std::vector<std::shared_ptr<void>> departed_;
};

}  // namespace eddy::detail
