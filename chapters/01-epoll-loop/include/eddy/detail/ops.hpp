#pragma once

#include <cstdint>
#include <string>

namespace eddy::detail {

/// A set of operations: those that a key is interested in, or those that are ready.
enum class Ops : std::uint8_t { None = 0, Read = 1, Write = 2, Connect = 4, Accept = 8 };

constexpr Ops operator|(Ops a, Ops b) noexcept {
    return static_cast<Ops>(static_cast<unsigned>(a) | static_cast<unsigned>(b));
}

/// The operations that are in both sets.
constexpr Ops operator&(Ops a, Ops b) noexcept {
    return static_cast<Ops>(static_cast<unsigned>(a) & static_cast<unsigned>(b));
}

/// The operations of `a` that are not in `b`.
constexpr Ops operator-(Ops a, Ops b) noexcept {
    return static_cast<Ops>(static_cast<unsigned>(a) & ~static_cast<unsigned>(b));
}

constexpr bool any(Ops ops) noexcept {
    return ops != Ops::None;
}

/// What to ask epoll for, to hear of `interest`.
std::uint32_t toEpollMask(Ops interest) noexcept;

/// The operations that would not block, given what epoll reported.
Ops fromEpollMask(std::uint32_t events) noexcept;

/// Such as "read|write".
std::string toString(Ops ops);

}  // namespace eddy::detail
