#pragma once

#include <cstdio>
#include <cstdlib>

#include <eddy/io_uring.hpp>

namespace eddy::testing {

/// Where io_uring cannot be used, it says why, and ends with the status that CTest reports as
/// skipped.
inline void skipIfUnavailable() {
    constexpr int kSkipped = 77;
    if (const std::string cause = IoUring::unavailabilityCause(); !cause.empty()) {
        std::printf("Skipped: %s.\n", cause.c_str());
        std::fflush(stdout);
        std::_Exit(kSkipped);
    }
}

}  // namespace eddy::testing
