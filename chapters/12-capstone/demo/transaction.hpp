#pragma once

#include <vector>

#include "request.hpp"
#include "words.hpp"

namespace eddy::ch12 {

struct Call;
struct Command;

/// The commands that one client has sent since MULTI. None of them has run yet.
class Transaction {
public:
    /// Keeps `command` for later, unless this is spoiled. Throws CommandError at a limit.
    void add(const Command& command, Words arguments);

    /// A command was refused, so none may run. It gives their memory back.
    void spoil() noexcept;
    bool isSpoiled() const noexcept { return spoiled_; }

    /// Runs the commands as part of the call of EXEC, and adds their replies as one array.
    void run(const Call& exec) const;

private:
    struct Queued {
        const Command* command;
        Request arguments;
    };

    std::vector<Queued> queue_;
    std::size_t bytes_ = 0;  // the sizes of the Requests in queue_
    bool spoiled_ = false;
};

}  // namespace eddy::ch12
