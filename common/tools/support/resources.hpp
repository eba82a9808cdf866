#pragma once

#include <sys/resource.h>
#include <unistd.h>

#include <cstddef>

#include <eddy/clock.hpp>

namespace eddy::support {

inline constexpr std::size_t kKiB = 1024;
inline constexpr std::size_t kMiB = 1024 * kKiB;

/// CPU time that the calling thread has used.
Duration threadCpuTime();

/// Bytes that malloc has handed out and not got back, in all threads.
std::size_t heapInUse();

/// The most memory that a process has had resident, in bytes.
std::size_t peakResidentBytes(pid_t process = ::getpid());

/// What this process has now.
struct Footprint {
    std::size_t threads;
    std::size_t mapped;    // bytes of address space
    std::size_t resident;  // bytes of it that are in memory
};
Footprint footprint();

std::size_t openDescriptors(pid_t process = ::getpid());

/// Lets this process open as many descriptors as the system allows it. The usual start is 1,024.
void raiseDescriptorLimit();

/// While it lives, this process can open only `spare` more descriptors.
class DescriptorLimit {
public:
    explicit DescriptorLimit(std::size_t spare);
    DescriptorLimit(const DescriptorLimit&) = delete;
    DescriptorLimit& operator=(const DescriptorLimit&) = delete;
    ~DescriptorLimit();

private:
    rlimit previous_{};
};

}  // namespace eddy::support
