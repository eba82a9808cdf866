#include <eddy/detail/ring.hpp>
#include <eddy/io_uring.hpp>

namespace eddy {

// A version number would not do: whether we may is up to the container and the administrator too.
std::string IoUring::unavailabilityCause() {
    try {
        detail::openKernelRing({.submissions = 1, .completions = 1, .buffers = 1, .bufferSize = 1});
        return {};
    } catch (const std::runtime_error& cause) {
        return cause.what();
    }
}

}  // namespace eddy
