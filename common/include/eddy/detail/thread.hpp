#pragma once

#include <pthread.h>

#include <atomic>
#include <functional>
#include <string>

namespace eddy::detail {

inline std::atomic<int> runningThreads{0};

/// Runs `body` on a new thread called `name`, which the caller must join or detach.
/// Throws std::system_error, naming the thread.
[[nodiscard]] pthread_t startThread(const std::string& name, std::function<void()> body);

/// Names the calling thread, for traces, `top -H` and gdb. Linux keeps the first 15 bytes.
void setThreadName(const std::string& name) noexcept;

/// The calling thread's name. The first thread is "main".
std::string threadName();

}  // namespace eddy::detail
