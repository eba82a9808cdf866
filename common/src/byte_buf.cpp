#include <algorithm>
#include <array>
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

void requireIntegerWidth(std::size_t width) {
    if (width < 1 || width > sizeof(std::uint64_t)) {
        throw std::invalid_argument{"an integer has 1 to 8 bytes, not " + std::to_string(width)};
    }
}

/// How far to shift for the byte at `index` of an integer.
std::size_t shiftOf(std::size_t index, std::size_t width, std::endian order) {
    return 8 * (order == std::endian::big ? width - 1 - index : index);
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
    return allocator_ != nullptr ? *allocator_ : ByteBufAllocator::unpooled();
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
    std::ranges::copy(bytes, writable().data());
    writerIndex_ += static_cast<std::uint32_t>(bytes.size());
}

void ByteBuf::throwNoRoom(std::size_t size) const {
    throw std::out_of_range{"cannot commit " + std::to_string(size) +
                            " bytes to a ByteBuf with room for " + std::to_string(writableBytes())};
}

std::uint64_t ByteBuf::getUnsigned(std::size_t offset, std::size_t width, std::endian order) const {
    requireIntegerWidth(width);
    requireReadable(offset, width);
    std::uint64_t value = 0;
    for (std::size_t i = 0; i < width; ++i) {
        value |= std::uint64_t{static_cast<unsigned char>(view()[offset + i])}
                 << shiftOf(i, width, order);
    }
    return value;
}

ByteBuf& ByteBuf::writeUnsigned(std::uint64_t value, std::size_t width, std::endian order) {
    requireIntegerWidth(width);
    std::array<char, sizeof value> bytes{};
    for (std::size_t i = 0; i < width; ++i) {
        bytes[i] = static_cast<char>(value >> shiftOf(i, width, order));
    }
    return writeBytes({bytes.data(), width});
}

}  // namespace eddy
