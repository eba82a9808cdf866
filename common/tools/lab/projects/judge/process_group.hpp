#pragma once

#include <sys/types.h>

#include <cstddef>
#include <vector>

namespace eddy::judge {

/// What the threads of some processes are doing.
struct Activity {
    std::size_t threads = 0;
    /// Whether all wait in the kernel. One that spins never does, however busy the machine is.
    bool asleep = true;
    /// How often they have gone to sleep so far.
    std::size_t sleeps = 0;
};

/// A program and whatever it has forked, as /proc shows them.
class ProcessGroup {
public:
    explicit ProcessGroup(pid_t leader) noexcept : leader_{leader} {}

    Activity activity() const;
    std::size_t descriptors() const;

    /// Lowers each process's limit to the number of descriptors that it has.
    void capDescriptors() const;

private:
    std::vector<pid_t> members() const;

    pid_t leader_;
};

}  // namespace eddy::judge
