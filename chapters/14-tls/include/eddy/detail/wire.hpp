#pragma once

#include <eddy/byte_buf.hpp>

struct bio_st;  // OpenSSL's BIO

namespace eddy::detail {

/// What OpenSSL has in place of a socket: the bytes that have come, and those that are to go.
/// A buffer that is empty holds no memory.
struct Wire {
    ByteBuf input;
    ByteBuf output;

    /// A BIO that reads `input` and writes `output`, or null. It must not outlive this.
    bio_st* newBio();
};

}  // namespace eddy::detail
