#pragma once

#include <string>
#include <system_error>
#include <thread>
#include <utility>

#include <eddy/detail/thread_name.hpp>

namespace eddy::detail {

/// Runs `body` on a new thread called `name`. Throws std::system_error, naming the thread.
template <typename Body>
std::thread startThread(const std::string& name, Body body) {
    try {
        return std::thread{[name, body = std::move(body)] {
            setThreadName(name);
            body();
        }};
    } catch (const std::system_error& error) {
        throw std::system_error{error.code(), "start the thread " + name};
    }
}

}  // namespace eddy::detail
