#pragma once

#include <atomic>
#include <cstddef>

#include <eddy/detail/transport.hpp>
#include <eddy/write_options.hpp>

namespace eddy::detail {

/// How much a channel has waiting to be sent, and so whether it is writable. It tells the
/// transport's owner as that changes. Any thread, unless a function says otherwise.
class PendingBytes {
public:
    explicit PendingBytes(Transport& transport) noexcept : transport_{&transport} {}

    /// For bytes in the outbound buffer. The loop only.
    void add(std::size_t size);
    void subtract(std::size_t size);

    /// For bytes that are between two threads.
    void addInTransit(std::size_t size);
    void subtractInTransit(std::size_t size);

    std::size_t total() const noexcept {
        const std::size_t moving = inTransit_;  // first, or a write could arrive between the reads
        return moving + buffered_;
    }
    bool isWritable() const noexcept { return writable_; }
    Transport& transport() const noexcept { return *transport_; }

    /// It has the water marks. The loop only.
    void serve(OptionRequest& request);

private:
    void afterRise();
    void afterFall();
    void setWritable(bool writable);

    Transport* transport_;
    std::atomic<std::size_t> buffered_{0};
    std::atomic<std::size_t> inTransit_{0};
    std::atomic<std::size_t> low_{WriteBufferWaterMark{}.low};
    std::atomic<std::size_t> high_{WriteBufferWaterMark{}.high};
    std::atomic<bool> writable_{true};
};

}  // namespace eddy::detail
