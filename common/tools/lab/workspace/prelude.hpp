#pragma once

// Every source of a lab is compiled with this before it. It is precompiled, which is what makes a
// check after an edit quick.

#include <algorithm>
#include <array>
#include <bit>
#include <cassert>
#include <chrono>
#include <deque>
#include <functional>
#include <future>
#include <list>
#include <map>
#include <numeric>
#include <ostream>
#include <ranges>
#include <string>
#include <utility>
#include <vector>

#if __has_include(<eddy/given.hpp>)
#include <eddy/given.hpp>  // the library, without the headers that the learner edits
#endif

namespace eddy::lab {

[[noreturn]] void reportTodo(const char* task) noexcept;

}  // namespace eddy::lab

/// Stands where a task's code is still to be written. It ends the program: a loop would log an
/// exception and carry on, and a default value would hide the gap.
#define EDDY_TODO(task) ::eddy::lab::reportTodo(task)
