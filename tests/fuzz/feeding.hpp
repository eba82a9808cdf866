#pragma once

#include <cstdio>
#include <cstdlib>
#include <string_view>

#include <eddy/eddy.hpp>

namespace eddy::fuzz {

/// Ends the run, so that libFuzzer keeps the input.
inline void require(bool holds, const char* otherwise) {
    if (!holds) {
        std::fprintf(stderr, "FAILED: %s\n", otherwise);
        std::abort();
    }
}

/// Gives `channel` the bytes in reads of `step`, for as long as it is open.
inline void feed(EmbeddedChannel& channel, std::string_view bytes, std::size_t step) {
    for (std::size_t at = 0; at < bytes.size() && channel.channel().isOpen(); at += step) {
        channel.writeInbound(ByteBuf::copyOf(bytes.substr(at, step)));
    }
}

}  // namespace eddy::fuzz
