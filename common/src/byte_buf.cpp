#include <algorithm>
#include <stdexcept>

#include <eddy/byte_buf.hpp>

namespace eddy {
namespace {

class UnpooledAllocator final : public ByteBufAllocator {
    char* allocate(std::size_t size) override { return static_cast<char*>(::operator new(size)); }
    void deallocate(char* memory, std::size_t /*size*/) noexcept override {
        ::operator delete(memory);
    }
};

[[noreturn]] void throwTooLarge(std::size_t size) {
    throw std::length_error{"a ByteBuf holds at most " + std::to_string(ByteBuf::kMaxCapacity) +
                            " bytes, not " + std::to_string(size)};
}

void requireWithinLimit(std::size_t size) {
    if (size > ByteBuf::kMaxCapacity) {
        throwTooLarge(size);
    }
}

}  // namespace

ByteBuf ByteBufAllocator::buffer(std::size_t capacity) {
    return ByteBuf{*this, capacity};
}

ByteBufAllocator& ByteBufAllocator::unpooled() noexcept {
    static constinit UnpooledAllocator instance;
    return instance;
}

ByteBuf::ByteBuf(ByteBufAllocator& allocator, std::size_t capacity)
    : allocator_{&allocator}, capacity_{static_cast<std::uint32_t>(capacity)} {
    requireWithinLimit(capacity);
    if (capacity > 0) {
        data_ = allocator.allocate(capacity);
    }
}

ByteBuf ByteBuf::copyOf(std::string_view bytes, ByteBufAllocator& allocator) {
    ByteBuf buffer{allocator, bytes.size()};
    buffer.append(bytes);
    return buffer;
}

ByteBuf& ByteBuf::operator=(ByteBuf&& other) noexcept {
    ByteBuf{std::move(other)}.swap(*this);
    return *this;
}

ByteBufAllocator& ByteBuf::allocator() const noexcept {
    if (allocator_ == nullptr) {
        return ByteBufAllocator::unpooled();
    }
    return allocator_->origin_ != nullptr ? *allocator_->origin_ : *allocator_;
}

void ByteBuf::throwUnreadable(std::size_t offset, std::size_t size) const {
    throw std::out_of_range{"cannot read " + std::to_string(size) + " bytes at offset " +
                            std::to_string(offset) + " of a ByteBuf that has " +
                            std::to_string(readableBytes())};
}

ByteBuf ByteBuf::readBytes(std::size_t size) {
    requireReadable(0, size);
    ByteBuf front = copyOf(view().substr(0, size), allocator());
    skipBytes(size);
    return front;
}

ByteBuf& ByteBuf::writeBytes(std::string_view bytes) {
    if (bytes.size() <= writableBytes()) {
        append(bytes);
        return *this;
    }
    const std::size_t needed = readableBytes() + bytes.size();
    requireWithinLimit(needed);
    // Growing in proportion makes many small writes cost linear time. What was read stays behind.
    ByteBuf larger{allocator(),
                   std::clamp<std::size_t>(needed + readableBytes(), 64, kMaxCapacity)};
    larger.append(view());
    larger.append(bytes);  // before the old memory goes, since `bytes` may lie in it
    swap(larger);
    return *this;
}

void ByteBuf::append(std::string_view bytes) noexcept {
    // Not std::ranges::copy, which GCC's library does a byte at a time from const to plain char.
    std::copy_n(bytes.data(), bytes.size(), writable().data());
    writerIndex_ += static_cast<std::uint32_t>(bytes.size());
}

void ByteBuf::throwNoRoom(std::size_t size) const {
    throw std::out_of_range{"cannot commit " + std::to_string(size) +
                            " bytes to a ByteBuf with room for " + std::to_string(writableBytes())};
}

}  // namespace eddy
