#pragma once

#include "probe.hpp"

namespace eddy::testing {

/// The first `size` bytes of the pattern, in chunks. `made` counts those that have been asked for.
inline ChunkedInput patternStream(
    std::size_t size,
    std::shared_ptr<std::atomic<std::size_t>> made = std::make_shared<std::atomic<std::size_t>>()) {
    return ChunkedInput{[size, made = std::move(made)]() -> std::optional<ByteBuf> {
        const std::size_t next = std::min<std::size_t>(size - *made, 16384);
        if (next == 0) {
            return std::nullopt;
        }
        return bytesOf(pattern(next, made->fetch_add(next)));
    }};
}

}  // namespace eddy::testing
