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

    ByteBufAllocator* origin_ = nullptr;  // set only in ByteBuf::SharedBytes
};

/// Bytes with two positions: writes add at the back, and reads take from the front.
///
///     | already read | readable | writable |
///
/// It has one owner at a time, and only that owner's thread may use it. Reading more than is
/// readable throws std::out_of_range, and growing past kMaxCapacity throws std::length_error;
/// neither changes the buffer. A write may move the bytes, which ends any view of them.
///
/// An offset counts from the first readable byte. An integer is big-endian unless you ask
/// otherwise.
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

    /// The readable bytes, 16 to a line: their offset, their values in hex, and their text.
    std::string hexDump() const;

    /// Another buffer with the readable bytes, or some of them, and no copy. They stay readable
    /// here.
    ///
    /// It behaves as a copy would: it has its own owner, on any thread, and changing either buffer
    /// never changes the other. But the whole of this buffer's memory is kept until both have gone,
    /// so copy a small part that you mean to keep for long.
    ByteBuf slice() { return slice(0, readableBytes()); }
    ByteBuf slice(std::size_t offset, std::size_t size);

    /// Takes the first `size` bytes, as a buffer of their own.
    ByteBuf readBytes(std::size_t size);
    void skipBytes(std::size_t size) {
        requireReadable(0, size);
        readerIndex_ += static_cast<std::uint32_t>(size);
    }

    /// Appends, growing if need be.
    ByteBuf& writeBytes(std::string_view bytes);

    /// Appends the readable bytes of `other`, which stay readable there.
    ByteBuf& writeBytes(const ByteBuf& other) { return writeBytes(other.view()); }

    /// For filling a buffer in place: put bytes at the start of `writable()`, then commit them.
    std::span<char> writable() noexcept { return {data_ + writerIndex_, writableBytes()}; }
    void commit(std::size_t size) {
        if (size > writableBytes()) {
            throwNoRoom(size);
        }
        writerIndex_ += static_cast<std::uint32_t>(size);
    }

    /// The unsigned integer at `offset`, which stays readable.
    std::uint8_t getU8(std::size_t offset = 0) const { return getInt<std::uint8_t>(offset); }
    std::uint16_t getU16(std::size_t offset = 0, std::endian order = std::endian::big) const {
        return getInt<std::uint16_t>(offset, order);
    }
    std::uint32_t getU32(std::size_t offset = 0, std::endian order = std::endian::big) const {
        return getInt<std::uint32_t>(offset, order);
    }
    std::uint64_t getU64(std::size_t offset = 0, std::endian order = std::endian::big) const {
        return getInt<std::uint64_t>(offset, order);
    }

    /// Takes an unsigned integer from the front.
    std::uint8_t readU8() { return readInt<std::uint8_t>(); }
    std::uint16_t readU16(std::endian order = std::endian::big) {
        return readInt<std::uint16_t>(order);
    }
    std::uint32_t readU32(std::endian order = std::endian::big) {
        return readInt<std::uint32_t>(order);
    }
    std::uint64_t readU64(std::endian order = std::endian::big) {
        return readInt<std::uint64_t>(order);
    }

    /// Appends an unsigned integer of the width in the name, whatever the type of `value`.
    /// One that is negative or too large throws std::invalid_argument, and changes nothing.
    ByteBuf& writeU8(std::integral auto value) {
        return writeUnsigned(fitted(value, 1), 1, std::endian::big);
    }
    ByteBuf& writeU16(std::integral auto value, std::endian order = std::endian::big) {
        return writeUnsigned(fitted(value, 2), 2, order);
    }
    ByteBuf& writeU32(std::integral auto value, std::endian order = std::endian::big) {
        return writeUnsigned(fitted(value, 4), 4, order);
    }
    ByteBuf& writeU64(std::integral auto value, std::endian order = std::endian::big) {
        return writeUnsigned(fitted(value, 8), 8, order);
    }

    /// Replaces readable bytes at `offset`, such as a length that was not known when its place was
    /// written. It refuses the same values as a write, and like one it may move the bytes.
    ByteBuf& setU8(std::size_t offset, std::integral auto value) {
        return setUnsigned(offset, fitted(value, 1), 1, std::endian::big);
    }
    ByteBuf& setU16(std::size_t offset, std::integral auto value,
                    std::endian order = std::endian::big) {
        return setUnsigned(offset, fitted(value, 2), 2, order);
    }
    ByteBuf& setU32(std::size_t offset, std::integral auto value,
                    std::endian order = std::endian::big) {
        return setUnsigned(offset, fitted(value, 4), 4, order);
    }
    ByteBuf& setU64(std::size_t offset, std::integral auto value,
                    std::endian order = std::endian::big) {
        return setUnsigned(offset, fitted(value, 8), 8, order);
    }

    /// For signed integers. The width is that of `T`, so name it: `writeInt<std::int16_t>(-2)`.
    /// Left to the compiler, `writeInt(text.size())` writes eight bytes.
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
    /// `writeUnsigned` drops the bits that do not fit.
    std::uint64_t getUnsigned(std::size_t offset, std::size_t width, std::endian order) const;
    ByteBuf& writeUnsigned(std::uint64_t value, std::size_t width, std::endian order);

private:
    friend class ByteBufAllocator;
    class SharedBytes;

    ByteBuf(ByteBufAllocator& allocator, std::size_t capacity);

    /// Where more memory comes from.
    ByteBufAllocator& allocator() const noexcept;

    /// Null until the buffer is sliced, or is itself a slice.
    SharedBytes* shared() const noexcept;

    /// Moves to a copy of the bytes, if another buffer can see them.
    void stopSharing();

    template <std::integral T>
    static std::uint64_t fitted(T value, std::size_t width) {
        if constexpr (std::same_as<T, char>) {
            return static_cast<unsigned char>(value);  // a byte, whether or not `char` has a sign
        } else if constexpr (std::signed_integral<T>) {
            return requireFit(std::int64_t{value}, width);
        } else {
            return requireFit(std::uint64_t{value}, width);
        }
    }

    static std::uint64_t requireFit(std::int64_t value, std::size_t width);
    static std::uint64_t requireFit(std::uint64_t value, std::size_t width);
    ByteBuf& setUnsigned(std::size_t offset, std::uint64_t value, std::size_t width,
                         std::endian order);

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
