#pragma once

#include <concepts>
#include <type_traits>
#include <utility>

#include <eddy/detail/box.hpp>

namespace eddy::detail {

/// Like a std::function that returns nothing, but it can hold a callable that is move-only.
template <typename... Arguments>
class UniqueFunction {
public:
    UniqueFunction() noexcept = default;

    template <typename Callable, typename Stored = std::decay_t<Callable>>
        requires(!std::same_as<Stored, UniqueFunction> && std::invocable<Stored&, Arguments...>)
    UniqueFunction(Callable&& callable)
        : callable_{std::in_place, std::forward<Callable>(callable)}, invoke_{&invoke<Stored>} {}

    explicit operator bool() const noexcept { return !callable_.empty(); }

    void operator()(Arguments... arguments) {
        invoke_(callable_, std::forward<Arguments>(arguments)...);
    }

private:
    using Storage = Box<48>;

    template <typename Stored>
    static void invoke(Storage& storage, Arguments... arguments) {
        storage.template get<Stored>()(std::forward<Arguments>(arguments)...);
    }

    Storage callable_;
    void (*invoke_)(Storage&, Arguments...) = nullptr;
};

}  // namespace eddy::detail
