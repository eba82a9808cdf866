#pragma once

#include <liburing.h>

#include <cstdlib>
#include <memory>
#include <new>

#include <eddy/detail/ring.hpp>

namespace eddy::detail {

/// Buffers that the kernel picks from when bytes arrive, and the ring through which we offer them.
/// We add at its tail, and the kernel takes from its head, with no system call on either side.
class ProvidedBuffers {
public:
    static constexpr std::uint16_t kGroup = 0;

    ProvidedBuffers(std::size_t count, std::size_t size)
        : count_{static_cast<unsigned>(count)},
          size_{static_cast<unsigned>(size)},
          ring_{allocatePages<io_uring_buf_ring>(count * sizeof(io_uring_buf))},
          memory_{allocatePages<char>(count * (size + kStagger))} {
        io_uring_buf_ring_init(ring_.get());
        for (unsigned id = 0; id < count_; ++id) {
            provide(static_cast<std::uint16_t>(id));
        }
    }

    io_uring_buf_reg registration() const noexcept {
        return {.ring_addr = reinterpret_cast<std::uintptr_t>(ring_.get()),
                .ring_entries = count_,
                .bgid = kGroup};
    }

    std::size_t count() const noexcept { return count_; }

    char* addressOf(std::uint16_t id) const noexcept {
        return memory_.get() + (id * (size_ + kStagger));
    }

    void provide(std::uint16_t id) noexcept {
        const int mask = io_uring_buf_ring_mask(count_);
        io_uring_buf_ring_add(ring_.get(), addressOf(id), size_, id, mask, 0);
        io_uring_buf_ring_advance(ring_.get(), 1);
    }

private:
    /// Small messages use only the start of each buffer. If those were a power of two apart, they
    /// would all compete for the same few places in the CPU's cache.
    static constexpr std::size_t kStagger = 64;

    struct Free {
        void operator()(void* memory) const noexcept { std::free(memory); }
    };

    template <typename T>
    static std::unique_ptr<T, Free> allocatePages(std::size_t bytes) {
        void* memory = nullptr;
        if (::posix_memalign(&memory, static_cast<std::size_t>(::getpagesize()), bytes) != 0) {
            throw std::bad_alloc{};
        }
        return std::unique_ptr<T, Free>{static_cast<T*>(memory)};
    }

    unsigned count_;
    unsigned size_;
    std::unique_ptr<io_uring_buf_ring, Free> ring_;
    std::unique_ptr<char, Free> memory_;
};

}  // namespace eddy::detail
