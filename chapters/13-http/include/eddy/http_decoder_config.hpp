#pragma once

#include <cstddef>

namespace eddy {

/// How much of a message a decoder keeps. No length counts a line's CRLF. Each must be from 1 to
/// 2^30, or the decoder's constructor throws std::invalid_argument.
struct HttpDecoderConfig {
    /// The request line or the status line: past it, 414. It bounds a chunk's size line too: 400.
    std::size_t maxInitialLineLength = 4096;

    /// All the header lines together, and how many there are: past either, 431. Trailers have the
    /// same again.
    std::size_t maxHeaderSize = 8192;
    std::size_t maxHeaderCount = 100;
};

}  // namespace eddy
