#include <atomic>
#include <stdexcept>

#include <eddy/byte_buf.hpp>

namespace eddy {

/// Memory that several buffers use. It stands in for their allocator, so each one's destructor
/// calls `deallocate` as usual, and a buffer that is never sliced pays nothing for slices.
///
///     buffer --+
///     slice  --+--> SharedBytes --> the real allocator
///     slice  --+
class ByteBuf::SharedBytes final : public ByteBufAllocator {
public:
    /// Takes charge of the memory of `first`, which becomes its one user.
    explicit SharedBytes(const ByteBuf& first) noexcept
        : memory_{first.data_}, size_{first.capacity_} {
        origin_ = first.allocator_;
    }

    void addUser() noexcept { users_.fetch_add(1, std::memory_order_relaxed); }

    /// If it has, then whatever other threads did with the bytes is over.
    bool hasOneUser() const noexcept { return users_.load(std::memory_order_acquire) == 1; }

private:
    char* allocate(std::size_t /*size*/) override {
        throw std::logic_error{"shared bytes never grow: ByteBuf::allocator() gives their origin"};
    }

    void deallocate(char* /*part*/, std::size_t /*size*/) noexcept override {
        if (users_.fetch_sub(1, std::memory_order_acq_rel) == 1) {
            origin_->deallocate(memory_, size_);
            delete this;
        }
    }

    char* memory_;
    std::size_t size_;
    std::atomic<std::size_t> users_ = 1;
};

ByteBuf::SharedBytes* ByteBuf::shared() const noexcept {
    const bool isShared = allocator_ != nullptr && allocator_->origin_ != nullptr;
    return isShared ? static_cast<SharedBytes*>(allocator_) : nullptr;
}

ByteBuf ByteBuf::slice(std::size_t offset, std::size_t size) {
    requireReadable(offset, size);
    if (size == 0) {
        return allocator().buffer(0);
    }
    SharedBytes* bytes = shared();
    if (bytes == nullptr) {
        bytes = new SharedBytes{*this};
        allocator_ = bytes;
    }
    bytes->addUser();

    // A slice is full, so a write moves it to memory of its own. This buffer keeps its spare room,
    // which lies past the end of every slice.
    ByteBuf part;
    part.data_ = data_ + readerIndex_ + offset;
    part.allocator_ = bytes;
    part.capacity_ = part.writerIndex_ = static_cast<std::uint32_t>(size);
    return part;
}

void ByteBuf::stopSharing() {
    if (const SharedBytes* bytes = shared(); bytes != nullptr && !bytes->hasOneUser()) {
        *this = copy();
    }
}

}  // namespace eddy
