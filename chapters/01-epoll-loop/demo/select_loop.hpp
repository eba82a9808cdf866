#pragma once

#include <eddy/detail/selector.hpp>

namespace eddy::ch01 {

/// The smallest event loop: select, dispatch, repeat. It runs on the thread that calls `run`.
class SelectLoop {
public:
    detail::Selector& selector() noexcept { return selector_; }

    /// Makes `run` return once `fd` is readable. A descriptor is the only way to reach this
    /// loop from outside.
    void stopWhenReadable(int fd);

    void run();

private:
    detail::Selector selector_;
    bool stopped_ = false;
};

}  // namespace eddy::ch01
