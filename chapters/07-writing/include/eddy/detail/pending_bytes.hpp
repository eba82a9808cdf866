#pragma once

#include <atomic>
#include <cstddef>

#include <eddy/channel.hpp>
#include <eddy/write_options.hpp>

namespace eddy::detail {

/// How much a channel has waiting to be sent, and so whether it is writable. It fires
/// channelWritabilityChanged as that changes. Any thread.
class PendingBytes {
public:
    explicit PendingBytes(Channel& channel) noexcept : channel_{&channel} {}

    void add(std::size_t size);
    void subtract(std::size_t size);

    std::size_t total() const noexcept { return total_; }
    bool isWritable() const noexcept { return writable_; }

    WriteBufferWaterMark marks() const noexcept { return {low_, high_}; }
    void setMarks(const WriteBufferWaterMark& marks);

private:
    void setWritable(bool writable);

    Channel* channel_;
    std::atomic<std::size_t> total_{0};
    std::atomic<std::size_t> low_{WriteBufferWaterMark{}.low};
    std::atomic<std::size_t> high_{WriteBufferWaterMark{}.high};
    std::atomic<bool> writable_{true};
};

}  // namespace eddy::detail
