#pragma once

#include <atomic>
#include <string>
#include <system_error>
#include <thread>
#include <utility>

#include <eddy/detail/thread_name.hpp>

namespace eddy::detail {

inline std::atomic<int> runningThreads{0};

/// Runs `body` on a new thread called `name`. Throws std::system_error, naming the thread.
template <typename Body>
std::thread startThread(const std::string& name, Body body) {
    ++runningThreads;
    try {
        return std::thread{[name, body = std::move(body)] {
            setThreadName(name);
            body();
            --runningThreads;
        }};
    } catch (const std::system_error& error) {
        --runningThreads;
        throw std::system_error{error.code(), "start the thread " + name};
    }
}

}  // namespace eddy::detail
