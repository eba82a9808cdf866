#pragma once

// Whether a type can really be copied. A std::vector<ByteBuf> says that it can, and so does a
// struct that holds one, but the copy does not compile. So this looks at what a type is made of.

#include <array>
#include <concepts>
#include <cstddef>
#include <cstdlib>
#include <optional>
#include <tuple>
#include <type_traits>
#include <utility>
#include <variant>

namespace eddy::detail {

/// `Outer` are the types that are being looked into already, since a tree holds more trees.
template <typename T, typename... Outer>
constexpr bool canCopy();

/// The parts of the standard library's containers and wrappers, as a tuple.
template <typename T>
struct PartsOf {};

template <template <typename...> class Container, typename... Arguments>
    requires requires {
        typename Container<Arguments...>::allocator_type;
        typename Container<Arguments...>::value_type;
    }
struct PartsOf<Container<Arguments...>>
    : std::type_identity<std::tuple<typename Container<Arguments...>::value_type>> {};

template <template <typename...> class Adaptor, typename T, typename Container, typename... Rest>
    requires std::same_as<typename Adaptor<T, Container, Rest...>::container_type, Container> &&
             (!requires { typename Adaptor<T, Container, Rest...>::allocator_type; })
struct PartsOf<Adaptor<T, Container, Rest...>> : std::type_identity<std::tuple<Container>> {};

template <typename T, std::size_t Size>
struct PartsOf<std::array<T, Size>> : std::type_identity<std::tuple<T>> {};

template <typename T>
struct PartsOf<std::optional<T>> : std::type_identity<std::tuple<T>> {};

template <typename First, typename Second>
struct PartsOf<std::pair<First, Second>> : std::type_identity<std::tuple<First, Second>> {};

template <typename... Parts>
struct PartsOf<std::tuple<Parts...>> : std::type_identity<std::tuple<Parts...>> {};

template <typename... Parts>
struct PartsOf<std::variant<Parts...>> : std::type_identity<std::tuple<Parts...>> {};

template <typename... Outer, typename... Parts>
constexpr bool canCopyEach(std::type_identity<std::tuple<Parts...>> /*parts*/) {
    return (canCopy<std::remove_cv_t<Parts>, Outer...>() && ...);
}

// C++20 cannot list a struct's fields, but it can ask whether `Struct{a, b, c}` would compile. One
// stand-in converts to any field, and the other to any but a field that only claims to be copyable.
// If some number of the first fit and as many of the second do not, the struct has such a field.

struct AnyField {
    template <typename Field>
    operator Field() const {
        std::abort();
    }
};

template <typename... Outer>
struct HonestField {
    template <typename Field>
    operator Field() const {
        std::abort();
    }

    // A std::any asks whether the stand-in itself can be copied, which must not lead back here.
    template <typename Field>
        requires(!std::same_as<Field, HonestField>) && std::copy_constructible<Field> &&
                    (!canCopy<std::remove_cv_t<Field>, Outer...>())
    operator Field() const = delete;
};

template <typename StandIn, std::size_t>
using Repeated = StandIn;

template <typename Struct, typename StandIn, std::size_t... Index>
constexpr bool fits(std::index_sequence<Index...> /*fields*/) {
    return requires { Struct{Repeated<StandIn, Index>{}...}; };
}

template <typename Struct, typename Honest, std::size_t... Count>
constexpr bool canCopyFields(std::index_sequence<Count...> /*counts*/) {
    return ((fits<Struct, Honest>(std::make_index_sequence<Count + 1>{}) ||
             !fits<Struct, AnyField>(std::make_index_sequence<Count + 1>{})) &&
            ...);
}

template <typename T, typename... Outer>
constexpr bool canCopy() {
    constexpr std::size_t kMostFields = 32;
    constexpr bool kClaims = std::copy_constructible<T>;
    if constexpr (std::is_reference_v<T> || (std::same_as<T, Outer> || ...)) {
        return true;
    } else if constexpr (kClaims && requires { typename PartsOf<T>::type; }) {
        return canCopyEach<T, Outer...>(PartsOf<T>{});
    } else if constexpr (kClaims && std::is_aggregate_v<T> && !std::is_trivially_copyable_v<T>) {
        return canCopyFields<T, HonestField<T, Outer...>>(std::make_index_sequence<kMostFields>{});
    } else {
        return kClaims;  // nothing can see into a class, so it is taken at its word
    }
}

}  // namespace eddy::detail
