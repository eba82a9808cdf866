#pragma once

// Several things at once, on the loop of the coroutine that awaits them. They start in order, and
// each runs until it waits. By the time that the `co_await` is over, every one has ended or has
// been destroyed, so they may refer to the caller's locals.
//
// `Work` is whatever `co_await` takes. Any thread may call these; nothing runs until it is awaited.

#include <cstddef>
#include <stdexcept>
#include <type_traits>
#include <utility>
#include <vector>

#include <eddy/coroutine.hpp>
#include <eddy/detail/fork.hpp>
#include <eddy/spawn.hpp>

namespace eddy {

namespace detail {

template <typename Work>
using ValueOf = decltype(awaiterFor(std::declval<Work>()).await_resume());

template <typename T>
using ValuesOf = std::conditional_t<std::is_void_v<T>, void, std::vector<T>>;

template <typename SomeAwaiter>
Coroutine<ValueOf<SomeAwaiter>> awaitOnly(SomeAwaiter awaiter) {
    co_return co_await std::move(awaiter);
}

template <typename First, typename... Rest>
std::vector<Coroutine<ValueOf<First>>> coroutinesFor(First&& first, Rest&&... rest) {
    static_assert((std::is_same_v<ValueOf<First>, ValueOf<Rest>> && ...),
                  "These must all give the same type. Have each store its value in a local");
    std::vector<Coroutine<ValueOf<First>>> all;
    all.push_back(awaitOnly(awaiterFor(std::forward<First>(first))));
    (all.push_back(awaitOnly(awaiterFor(std::forward<Rest>(rest)))), ...);
    return all;
}

template <typename T>
std::vector<FramePtr> framesOf(std::vector<Coroutine<T>>& coroutines,
                               std::vector<CoroutineResult<T>>& results) {
    std::vector<FramePtr> frames;
    frames.reserve(coroutines.size());
    for (std::size_t i = 0; i < coroutines.size(); ++i) {
        frames.push_back(frameOf(std::move(coroutines[i]), results[i]));
    }
    return frames;
}

template <typename T>
Coroutine<T> timeOutAfter(Delay limit) {
    co_await sleepFor(limit);
    throw TimeoutException{"it was not done in time"};
}

}  // namespace detail

/// Gives what the first of `rivals` to end returns or throws. The others are destroyed at that
/// moment, so none of them can end as well. With no rivals it throws std::invalid_argument.
template <typename T>
Coroutine<T> race(std::vector<Coroutine<T>> rivals) {
    if (rivals.empty()) {
        throw std::invalid_argument{"a race needs at least one rival"};
    }
    std::vector<detail::CoroutineResult<T>> results(rivals.size());
    detail::Fork fork{detail::framesOf(rivals, results), detail::Fork::Until::OneHasEnded};
    const std::size_t winner = co_await std::move(fork);
    co_return results[winner].take();
}

/// Gives the values of all of `parts` in order, or nothing if they have none. As soon as one
/// throws, the others are destroyed, and this throws the same.
template <typename T>
Coroutine<detail::ValuesOf<T>> together(std::vector<Coroutine<T>> parts) {
    std::vector<detail::CoroutineResult<T>> results(parts.size());
    if (!parts.empty()) {
        detail::Fork fork{detail::framesOf(parts, results), detail::Fork::Until::AllHaveEnded};
        const std::size_t last = co_await std::move(fork);
        if (results[last].error) {
            std::rethrow_exception(results[last].error);
        }
    }
    if constexpr (!std::is_void_v<T>) {
        std::vector<T> values;
        values.reserve(results.size());
        for (detail::CoroutineResult<T>& result : results) {
            values.push_back(result.take());
        }
        co_return std::move(values);
    }
}

/// The same two, for work that is listed in the call. It must all give one type.
template <typename... Work>
    requires(sizeof...(Work) > 1)
auto race(Work&&... rivals) {
    return race(detail::coroutinesFor(std::forward<Work>(rivals)...));
}

template <typename... Work>
    requires(sizeof...(Work) > 1)
auto together(Work&&... parts) {
    return together(detail::coroutinesFor(std::forward<Work>(parts)...));
}

/// Gives what `work` gives, unless `limit` passes first. Then the work is destroyed, and this
/// throws TimeoutException. Work that has no need to wait never times out.
template <typename Work>
auto withTimeout(Work&& work, Delay limit) {
    return race(std::forward<Work>(work), detail::timeOutAfter<detail::ValueOf<Work>>(limit));
}

}  // namespace eddy
