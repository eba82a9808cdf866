#include <sys/prctl.h>
#include <unistd.h>

#include <array>
#include <memory>
#include <system_error>
#include <utility>

#include <eddy/detail/thread.hpp>

namespace eddy::detail {
namespace {

struct ThreadStart {
    std::string name;
    std::function<void()> body;
};

void* runThread(void* argument) noexcept {
    const std::unique_ptr<ThreadStart> start{static_cast<ThreadStart*>(argument)};
    setThreadName(start->name);
    start->body();
    --runningThreads;
    return nullptr;
}

}  // namespace

// std::thread would make this call from inside the C++ library, where no test can make it fail.
pthread_t startThread(const std::string& name, std::function<void()> body) {
    auto* start = new ThreadStart{name, std::move(body)};
    pthread_t thread{};
    ++runningThreads;
    if (const int error = ::pthread_create(&thread, nullptr, runThread, start); error != 0) {
        --runningThreads;
        delete start;
        throw std::system_error{error, std::system_category(), "start the thread " + name};
    }
    return thread;
}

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
