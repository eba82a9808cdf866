#pragma once

#include <cstddef>
#include <stdexcept>
#include <string>

namespace eddy {

/// This process cannot use io_uring. `what()` is one line that says why.
class IoUringUnavailableException : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// Whether this process may use io_uring. Each call asks the kernel for a small ring. Any thread.
struct IoUring {
    static bool isAvailable() { return unavailabilityCause().empty(); }

    /// One line that says why not, or nothing if it may.
    static std::string unavailabilityCause();
};

/// The sizes of one loop's rings. Running out of any of them costs time, and never loses anything.
struct RingOptions {
    /// How many requests one system call can submit, from 1 to 4,096.
    std::size_t submissions = 256;

    /// How many completions can wait to be read, from `submissions` to 65,536.
    std::size_t completions = 4096;

    /// The receive buffers that the loop's connections share: a power of two, up to 32,768.
    std::size_t buffers = 256;

    /// The bytes in each, up to 1 MiB. No message is larger.
    std::size_t bufferSize = 16384;
};

}  // namespace eddy
