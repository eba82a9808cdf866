#pragma once

#include <functional>
#include <thread>

namespace eddy::detail::trace {

/// While it lives, a SIGINT or SIGTERM that would end the program first runs `lastWords`, on a
/// thread of its own. Only one may exist at a time.
class SignalWatch {
public:
    explicit SignalWatch(std::function<void()> lastWords);
    SignalWatch(const SignalWatch&) = delete;
    SignalWatch& operator=(const SignalWatch&) = delete;
    ~SignalWatch();

private:
    std::thread thread_;
};

}  // namespace eddy::detail::trace
