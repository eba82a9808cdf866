#include <stdexcept>
#include <string>

#include <eddy/recv_byte_buf_allocator.hpp>

namespace eddy {

RecvByteBufAllocator RecvByteBufAllocator::adaptive(std::size_t minimum, std::size_t initial,
                                                    std::size_t maximum) {
    constexpr std::size_t kLargest = std::size_t{1} << 30U;
    if (minimum < 1 || initial < minimum || maximum < initial || maximum > kLargest) {
        throw std::invalid_argument{
            "receive sizes need 1 <= minimum <= initial <= maximum <= 1 GiB, not " +
            std::to_string(minimum) + ", " + std::to_string(initial) + " and " +
            std::to_string(maximum)};
    }
    RecvByteBufAllocator sizes;
    sizes.minimum_ = static_cast<std::uint32_t>(minimum);
    sizes.initial_ = static_cast<std::uint32_t>(initial);
    sizes.maximum_ = static_cast<std::uint32_t>(maximum);
    return sizes.withMaxMessagesPerRead(1);
}

RecvByteBufAllocator RecvByteBufAllocator::withMaxMessagesPerRead(int reads) const {
    if (reads < 1) {
        throw std::invalid_argument{"a pass needs at least 1 read, not " + std::to_string(reads)};
    }
    RecvByteBufAllocator changed = *this;
    changed.maxMessagesPerRead_ = reads;
    return changed;
}

}  // namespace eddy
