#pragma once

#include <optional>

#include <eddy/detail/selector.hpp>
#include <eddy/detail/transport.hpp>

namespace eddy::testing {

/// Plays the kernel of a completion-based interface, for one socket. It is lent an operation with
/// its buffers, carries it out when it can, and reports in a task after that. Only this class knows
/// of readiness.
class Ring final : public detail::Selectable {
public:
    struct Operation {
        Task perform;   // the kernel's part, which touches the buffers
        Task complete;  // the transport's
    };

    explicit Ring(detail::Transport& transport) noexcept : transport_{&transport} {}

    /// Starts to serve the transport's present socket, and keeps the transport alive.
    void attach();

    /// There may be one operation in each direction.
    void submitInput(Operation operation);
    void submitOutput(Operation operation);

    /// A cancellation may come too late, and here it always does. In a later pass each operation is
    /// still performed and completed, and only then does `done` run.
    void cancelAll(Task done);

private:
    void onReadable() override { perform(input_); }
    void onWritable() override { perform(output_); }
    void closeNow() override { transport_->close(); }

    void perform(std::optional<Operation>& slot);
    void watch();

    detail::Transport* transport_;
    detail::SelectionKey key_;
    std::optional<Operation> input_;
    std::optional<Operation> output_;
};

}  // namespace eddy::testing
