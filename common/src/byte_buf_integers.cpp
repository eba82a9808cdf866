#include <array>
#include <stdexcept>
#include <string>

#include <eddy/byte_buf.hpp>

namespace eddy {
namespace {

void requireIntegerWidth(std::size_t width) {
    if (width < 1 || width > sizeof(std::uint64_t)) {
        throw std::invalid_argument{"an integer has 1 to 8 bytes, not " + std::to_string(width)};
    }
}

/// How far to shift for the byte at `index` of an integer.
std::size_t shiftOf(std::size_t index, std::size_t width, std::endian order) {
    return 8 * (order == std::endian::big ? width - 1 - index : index);
}

void encode(std::uint64_t value, std::span<char> bytes, std::endian order) {
    for (std::size_t i = 0; i < bytes.size(); ++i) {
        bytes[i] = static_cast<char>(value >> shiftOf(i, bytes.size(), order));
    }
}

[[noreturn]] void throwDoesNotFit(const std::string& value, std::size_t width) {
    throw std::invalid_argument{value + " does not fit in an unsigned integer of " +
                                std::to_string(8 * width) + " bits"};
}

}  // namespace

std::uint64_t ByteBuf::requireFit(std::int64_t value, std::size_t width) {
    if (value < 0) {
        throwDoesNotFit(std::to_string(value), width);
    }
    return requireFit(static_cast<std::uint64_t>(value), width);
}

std::uint64_t ByteBuf::requireFit(std::uint64_t value, std::size_t width) {
    if (width < sizeof value && (value >> (8 * width)) != 0) {
        throwDoesNotFit(std::to_string(value), width);
    }
    return value;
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
    encode(value, {bytes.data(), width}, order);
    return writeBytes({bytes.data(), width});
}

ByteBuf& ByteBuf::setUnsigned(std::size_t offset, std::uint64_t value, std::size_t width,
                              std::endian order) {
    requireReadable(offset, width);
    stopSharing();
    encode(value, {data_ + readerIndex_ + offset, width}, order);
    return *this;
}

}  // namespace eddy
