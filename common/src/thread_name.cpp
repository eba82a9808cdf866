#include <sys/prctl.h>
#include <unistd.h>

#include <array>

#include <eddy/detail/thread_name.hpp>

namespace eddy::detail {

void setThreadName(const std::string& name) noexcept {
    ::prctl(PR_SET_NAME, name.c_str());
}

std::string threadName() {
    if (::gettid() == ::getpid()) {
        return "main";
    }
    std::array<char, 16> name{};
    ::prctl(PR_GET_NAME, name.data());
    return name.data();
}

}  // namespace eddy::detail
