#include <algorithm>
#include <array>
#include <bit>
#include <new>
#include <utility>

#include <eddy/pooled_byte_buf_allocator.hpp>

namespace eddy {

// lab: begin pool
namespace {

constexpr std::size_t kSmallestBlock = 64;
constexpr std::size_t kLargestBlock = 65536;
constexpr std::size_t kMostBlocksOfASize = 256;
constexpr std::size_t kMostBytesOfASize = 16 * kLargestBlock;  // what one read pass can take

constexpr std::size_t blockSizeFor(std::size_t size) noexcept {
    return std::bit_ceil(std::max(size, kSmallestBlock));
}

constexpr std::size_t sizeClassOf(std::size_t blockSize) noexcept {
    return static_cast<std::size_t>(std::countr_zero(blockSize / kSmallestBlock));
}

/// Free blocks of one size, linked through their own first bytes. The last in is the first out,
/// since that one is still in the CPU's cache.
class FreeList {
public:
    std::size_t count() const noexcept { return count_; }

    void push(void* memory) noexcept {
        first_ = ::new (memory) Block{first_};
        ++count_;
    }

    void* pop() noexcept {
        --count_;
        return std::exchange(first_, first_->next);
    }

private:
    struct Block {
        Block* next;
    };

    Block* first_ = nullptr;
    std::size_t count_ = 0;
};

// These have no destructors, so a buffer that is freed very late in a thread's life still finds
// them.
constinit thread_local std::array<FreeList, sizeClassOf(kLargestBlock) + 1> freeLists;
constinit thread_local bool threadIsEnding = false;

/// Empties the thread's lists when it ends.
struct Sweeper {
    Sweeper() = default;
    Sweeper(const Sweeper&) = delete;
    Sweeper& operator=(const Sweeper&) = delete;

    ~Sweeper() {
        threadIsEnding = true;
        for (FreeList& list : freeLists) {
            while (list.count() > 0) {
                ::operator delete(list.pop());
            }
        }
    }
};

}  // namespace

char* PooledByteBufAllocator::allocate(std::size_t size) {
    if (size > kLargestBlock) {
        return static_cast<char*>(::operator new(size));
    }
    const std::size_t blockSize = blockSizeFor(size);
    FreeList& list = freeLists[sizeClassOf(blockSize)];
    return static_cast<char*>(list.count() > 0 ? list.pop() : ::operator new(blockSize));
}

void PooledByteBufAllocator::deallocate(char* memory, std::size_t size) noexcept {
    // A block has no home. It joins the list of whichever thread frees it, if there is room.
    if (size <= kLargestBlock && !threadIsEnding) {
        thread_local const Sweeper sweeper;
        const std::size_t blockSize = blockSizeFor(size);
        FreeList& list = freeLists[sizeClassOf(blockSize)];
        if (list.count() < kMostBlocksOfASize && list.count() * blockSize < kMostBytesOfASize) {
            list.push(memory);
            return;
        }
    }
    ::operator delete(memory);
}

std::size_t PooledByteBufAllocator::cachedBytes() noexcept {
    std::size_t total = 0;
    for (std::size_t size = kSmallestBlock; size <= kLargestBlock; size *= 2) {
        total += size * freeLists[sizeClassOf(size)].count();
    }
    return total;
}
// lab: end pool

PooledByteBufAllocator& PooledByteBufAllocator::instance() noexcept {
    static constinit PooledByteBufAllocator allocator;
    return allocator;
}

}  // namespace eddy
