#pragma once

#include <string>

namespace eddy::detail {

/// Names the calling thread, for traces, `top -H` and gdb. Linux keeps the first 15 bytes.
void setThreadName(const std::string& name) noexcept;

/// The calling thread's name. The first thread is "main".
std::string threadName();

}  // namespace eddy::detail
