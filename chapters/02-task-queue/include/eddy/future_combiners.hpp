#pragma once

// One future from many. The result has the executor of the first, and cannot be cancelled.
// Any thread.

#include <cstddef>
#include <deque>
#include <iterator>
#include <type_traits>
#include <vector>

#include <eddy/future.hpp>

namespace eddy {

namespace detail {

using FutureStates = std::vector<std::shared_ptr<FutureState>>;

template <typename SomeFuture>
FutureStates statesOf(const std::vector<SomeFuture>& futures) {
    FutureStates states;
    states.reserve(futures.size());
    for (const SomeFuture& future : futures) {
        states.push_back(sharedState(future).shared_from_this());
    }
    return states;
}

Future<void> allOf(const FutureStates& states);
Future<std::size_t> firstOf(const FutureStates& states);

}  // namespace detail

/// Completes when every one of `futures` has, even if some fail, so that no work is left running.
/// It gives their values in order, as a `Future<std::vector<T>>`, or is a `Future<void>` if they
/// have none. If any did not succeed, it ends as the first such in the vector did.
/// With no futures it succeeds at once.
template <detail::AnyFuture SomeFuture>
auto whenAll(const std::vector<SomeFuture>& futures) {
    using T = detail::Flattened<SomeFuture>;
    const detail::FutureStates states = detail::statesOf(futures);
    if constexpr (std::is_void_v<T>) {
        return detail::allOf(states);
    } else {
        return detail::allOf(states).then([futures] {
            std::deque<T> values;  // a vector that grows would copy a T whose move may throw
            for (const Future<T>& future : futures) {
                values.push_back(future.sync());
            }
            return std::vector<T>(std::move_iterator{values.begin()},
                                  std::move_iterator{values.end()});
        });
    }
}

/// Gives the index of the first of `futures` to complete, whether that succeeded or not. The others
/// go on, with no listener left on them. With no futures it throws std::invalid_argument.
template <detail::AnyFuture SomeFuture>
Future<std::size_t> whenAny(const std::vector<SomeFuture>& futures) {
    return detail::firstOf(detail::statesOf(futures));
}

}  // namespace eddy
