#pragma once

#include <memory>
#include <type_traits>

// Which types are near misses for each other. It serves only to word a line of the log.
namespace eddy::detail {

struct AnyNumber {};
struct AnyPointer {};

template <typename T>
inline constexpr bool kIsPointer = std::is_pointer_v<T>;
template <typename T>
inline constexpr bool kIsPointer<std::shared_ptr<T>> = true;
template <typename T, typename Deleter>
inline constexpr bool kIsPointer<std::unique_ptr<T, Deleter>> = true;

template <typename T>
using FamilyOf = std::conditional_t<std::is_arithmetic_v<T>, AnyNumber,
                                    std::conditional_t<kIsPointer<T>, AnyPointer, T>>;

// At run time, only a catch clause can tell whether a type that has been erased has a given base.
// NOLINTBEGIN(misc-throw-by-value-catch-by-reference,bugprone-std-exception-baseclass)

template <typename T>
void throwFamily() {
    throw static_cast<FamilyOf<T>*>(nullptr);
}

/// Whether the type that `thrower` was made for derives from `T`, or is a number or pointer like
/// it.
template <typename T>
bool isInFamilyOf(void (*thrower)()) noexcept {
    try {
        thrower();
        return false;
    } catch (const FamilyOf<T>*) {
        return true;
    } catch (...) {
        return false;
    }
}

// NOLINTEND(misc-throw-by-value-catch-by-reference,bugprone-std-exception-baseclass)

}  // namespace eddy::detail
