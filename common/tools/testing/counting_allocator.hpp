#pragma once

#include <atomic>

#include <eddy/byte_buf.hpp>

namespace eddy::testing {

/// Knows how much of its memory is in buffers.
struct CountingAllocator final : ByteBufAllocator {
    char* allocate(std::size_t size) override {
        bytesOut += size;
        return new char[size];
    }

    // NOLINTNEXTLINE(readability-non-const-parameter): the base class gives the signature
    void deallocate(char* memory, std::size_t size) noexcept override {
        bytesOut -= size;
        delete[] memory;
    }

    std::atomic<std::size_t> bytesOut = 0;
};

}  // namespace eddy::testing
