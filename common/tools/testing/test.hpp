#pragma once

// What every test file includes.

#include <algorithm>
#include <chrono>
#include <exception>
#include <functional>
#include <future>
#include <optional>
#include <ostream>
#include <string>
#include <vector>

#include <doctest/doctest.h>

#include <eddy/detail/messages.hpp>
#include <eddy/detail/thread.hpp>
#include <eddy/eddy.hpp>

#include "support/deadline.hpp"
#include "support/journal.hpp"
#include "support/log_capture.hpp"
#include "support/peer.hpp"
#include "support/resources.hpp"
#include "testing/connection.hpp"
#include "testing/system_faults.hpp"

namespace eddy::testing {

using namespace std::chrono_literals;
using namespace support;
using namespace detail;

/// Events in the order that they happened. A failed comparison shows both lists.
using Lines = std::vector<std::string>;

inline bool contains(std::string_view text, std::string_view part) {
    return text.find(part) != std::string_view::npos;
}

/// The name of an exception's class, or "no error".
inline std::string kindOf(const std::exception_ptr& error) {
    const std::string description = describe(error);
    return description.substr(0, description.find(':'));
}

/// The tests' own exception.
struct Boom : std::runtime_error {
    Boom() : std::runtime_error{"boom"} {}
};

/// What `action` throws, as `describe` puts it, or "no error".
template <typename Action>
std::string errorFrom(Action&& action) {
    try {
        std::forward<Action>(action)();
        return describe(nullptr);
    } catch (...) {
        return describe(std::current_exception());
    }
}

}  // namespace eddy::testing

template <>
struct doctest::StringMaker<eddy::testing::Lines> {
    static String convert(const eddy::testing::Lines& lines) {
        std::string text = "[";
        for (const std::string& line : lines) {
            text += "\n      " + line;
        }
        return (text + "\n  ]").c_str();
    }
};

template <typename Rep, typename Period>
struct doctest::StringMaker<std::chrono::duration<Rep, Period>> {
    static String convert(eddy::Duration length) {
        return (std::to_string(length.count()) + " ns").c_str();
    }
};
