#pragma once

#include <stdexcept>

#include <eddy/detail/unique_function.hpp>

namespace eddy {

/// Anything that can be called with no arguments. It may own move-only things.
using Task = detail::UniqueFunction<>;

/// An executor would not take a task, because it has shut down or its queue is full.
class RejectedExecutionException : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

}  // namespace eddy
