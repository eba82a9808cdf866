#include "support/resources.hpp"

#include <dirent.h>
#include <fcntl.h>
#include <malloc.h>

#include <ctime>
#include <fstream>
#include <memory>
#include <stdexcept>
#include <string>

#include <eddy/errors.hpp>

// The sanitizers have a heap of their own, of which mallinfo2 knows nothing.
// NOLINTNEXTLINE(bugprone-reserved-identifier,readability-identifier-naming)
extern "C" [[gnu::weak]] std::size_t __sanitizer_get_current_allocated_bytes();

namespace eddy::support {
namespace {

rlimit descriptorLimits() {
    rlimit limits{};
    if (::getrlimit(RLIMIT_NOFILE, &limits) < 0) {
        detail::throwErrno("getrlimit");
    }
    return limits;
}

void setDescriptorLimit(rlim_t limit) {
    const rlimit limits{.rlim_cur = limit, .rlim_max = descriptorLimits().rlim_max};
    if (::setrlimit(RLIMIT_NOFILE, &limits) < 0) {
        detail::throwErrno("setrlimit");
    }
}

std::string procPath(pid_t process, const char* entry) {
    return "/proc/" + std::to_string(process) + "/" + entry;
}

std::size_t statusField(pid_t process, const std::string& name) {
    std::ifstream status{procPath(process, "status")};
    for (std::string line; std::getline(status, line);) {
        if (line.starts_with(name + ":")) {
            return std::stoul(line.substr(name.size() + 1));
        }
    }
    throw std::runtime_error{"no " + name + " in " + procPath(process, "status")};
}

}  // namespace

Duration threadCpuTime() {
    timespec time{};
    if (::clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time) < 0) {
        detail::throwErrno("clock_gettime");
    }
    return std::chrono::seconds{time.tv_sec} + Duration{time.tv_nsec};
}

std::size_t heapInUse() {
    if (__sanitizer_get_current_allocated_bytes != nullptr) {
        return __sanitizer_get_current_allocated_bytes();
    }
    const struct mallinfo2 heap = ::mallinfo2();
    return heap.uordblks + heap.hblkhd;
}

std::size_t peakResidentBytes(pid_t process) {
    return statusField(process, "VmHWM") * kKiB;
}

Footprint footprint() {
    const pid_t self = ::getpid();
    return {.threads = statusField(self, "Threads"),
            .mapped = statusField(self, "VmSize") * kKiB,
            .resident = statusField(self, "VmRSS") * kKiB};
}

std::size_t openDescriptors(pid_t process) {
    const std::string path = procPath(process, "fd");
    const std::unique_ptr<DIR, int (*)(DIR*)> directory{::opendir(path.c_str()), ::closedir};
    if (!directory) {
        detail::throwErrno("opendir", path);
    }
    std::size_t count = 0;
    // NOLINTNEXTLINE(concurrency-mt-unsafe): no other thread has this stream
    while (const dirent* entry = ::readdir(directory.get())) {
        count += entry->d_name[0] == '.' ? 0U : 1U;
    }
    return process == ::getpid() ? count - 1 : count;  // one of ours is `directory`
}

void raiseDescriptorLimit() {
    setDescriptorLimit(descriptorLimits().rlim_max);
}

DescriptorLimit::DescriptorLimit(std::size_t spare) : previous_{descriptorLimits()} {
    // The limit caps descriptor numbers, not their count, so find where `spare` free ones end.
    int limit = 0;
    for (std::size_t free = 0; free < spare; ++limit) {
        free += ::fcntl(limit, F_GETFD) < 0 ? 1U : 0U;
    }
    setDescriptorLimit(static_cast<rlim_t>(limit));
}

DescriptorLimit::~DescriptorLimit() {
    ::setrlimit(RLIMIT_NOFILE, &previous_);
}

}  // namespace eddy::support
