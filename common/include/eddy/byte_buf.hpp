#pragma once

#include <bit>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>

namespace eddy {

class ByteBuf;

/// Where buffers get their memory. Any thread may allocate, and any thread may free.
/// An allocator must outlive its buffers.
class ByteBufAllocator {
public:
    /// An empty buffer with room for `capacity` bytes.
    ByteBuf buffer(std::size_t capacity);

    /// Plain `new` and `delete`.
    static ByteBufAllocator& unpooled() noexcept;

protected:
    constexpr ByteBufAllocator() = default;
    ~ByteBufAllocator() = default;

private:
    friend class ByteBuf;

    virtual char* allocate(std::size_t size) = 0;
    virtual void deallocate(char* memory, std::size_t size) noexcept = 0;
};

/// Bytes with two positions: writes add at the back, and reads take from the front.
///
///     | already read | readable | writable |
///
/// It has one owner at a time, and only that owner's thread may use it. Reading more than is
/// readable throws std::out_of_range, and growing past kMaxCapacity throws std::length_error;
/// neither changes the buffer. A write may move the bytes, which ends any view of them.
class ByteBuf {
public:
    static constexpr std::size_t kMaxCapacity = (std::size_t{1} << 31U) - 1;

    /// Empty, with no memory yet.
    ByteBuf() noexcept = default;

    static ByteBuf copyOf(std::string_view bytes,
                          ByteBufAllocator& allocator = ByteBufAllocator::unpooled());

    ByteBuf(ByteBuf&& other) noexcept { swap(other); }
    ByteBuf& operator=(ByteBuf&& other) noexcept;

    ~ByteBuf() {
        if (data_ != nullptr) {
            allocator_->deallocate(data_, capacity_);
        }
    }

    std::size_t capacity() const noexcept { return capacity_; }
    std::size_t readableBytes() const noexcept { return writerIndex_ - readerIndex_; }
    std::size_t writableBytes() const noexcept { return capacity_ - writerIndex_; }
    bool isReadable() const noexcept { return readableBytes() > 0; }

    /// The readable bytes, which stay readable.
    std::string_view view() const noexcept { return {data_ + readerIndex_, readableBytes()}; }
    std::string toString() const { return std::string{view()}; }
    ByteBuf copy() const { return copyOf(view(), allocator()); }

    /// Takes the first `size` bytes, as a buffer of their own.
    ByteBuf readBytes(std::size_t size);
    void skipBytes(std::size_t size) {
        requireReadable(0, size);
        readerIndex_ += static_cast<std::uint32_t>(size);
    }

    /// Appends, growing if need be.
    ByteBuf& writeBytes(std::string_view bytes);

    /// For filling a buffer in place: put bytes at the start of `writable()`, then commit them.
    std::span<char> writable() noexcept { return {data_ + writerIndex_, writableBytes()}; }
    void commit(std::size_t size) {
        if (size > writableBytes()) {
            throwNoRoom(size);
        }
        writerIndex_ += static_cast<std::uint32_t>(size);
    }

    /// The integer that starts `offset` bytes into the readable ones, which stay readable.
    template <std::integral T>
    T getInt(std::size_t offset = 0, std::endian order = std::endian::big) const {
        return static_cast<T>(getUnsigned(offset, sizeof(T), order));
    }

    template <std::integral T>
    T readInt(std::endian order = std::endian::big) {
        const T value = getInt<T>(0, order);
        skipBytes(sizeof(T));
        return value;
    }

    template <std::integral T>
    ByteBuf& writeInt(T value, std::endian order = std::endian::big) {
        return writeUnsigned(static_cast<std::uint64_t>(value), sizeof(T), order);
    }

    /// The same for a `width` of 1 to 8 bytes that is known only at run time.
    std::uint64_t getUnsigned(std::size_t offset, std::size_t width, std::endian order) const;
    ByteBuf& writeUnsigned(std::uint64_t value, std::size_t width, std::endian order);

private:
    friend class ByteBufAllocator;

    ByteBuf(ByteBufAllocator& allocator, std::size_t capacity);

    ByteBufAllocator& allocator() const noexcept;

    void requireReadable(std::size_t offset, std::size_t size) const {
        if (offset > readableBytes() || size > readableBytes() - offset) {
            throwUnreadable(offset, size);
        }
    }

    [[noreturn]] void throwUnreadable(std::size_t offset, std::size_t size) const;
    [[noreturn]] void throwNoRoom(std::size_t size) const;
    void append(std::string_view bytes) noexcept;

    void swap(ByteBuf& other) noexcept {
        std::swap(data_, other.data_);
        std::swap(allocator_, other.allocator_);
        std::swap(capacity_, other.capacity_);
        std::swap(readerIndex_, other.readerIndex_);
        std::swap(writerIndex_, other.writerIndex_);
    }

    char* data_ = nullptr;
    ByteBufAllocator* allocator_ = nullptr;
    std::uint32_t capacity_ = 0;
    std::uint32_t readerIndex_ = 0;
    std::uint32_t writerIndex_ = 0;
};

}  // namespace eddy
