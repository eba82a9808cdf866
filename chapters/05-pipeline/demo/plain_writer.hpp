#pragma once

#include <cstddef>
#include <list>

#include <eddy/detail/nio_transport.hpp>

namespace eddy::ch05 {

/// One system call a message. While the socket is full it pauses reading, as chapter 01's echo
/// does: right for an echo, and wrong for much else. Chapter 07 replaces it.
class PlainWriter final : public detail::Writer {
public:
    explicit PlainWriter(detail::NioTransport& transport) noexcept : transport_{&transport} {}

    void write(Message&& message, const Promise<void>& promise) override;
    void flush() override;
    void failAll(const std::exception_ptr& cause) override;

    /// Sends until nothing is left or the socket is full.
    void sendFlushed();

private:
    struct Entry {
        ByteBuf bytes;
        Promise<void> promise;
    };

    bool sendFirst();

    detail::NioTransport* transport_;
    std::list<Entry> unflushed_;
    std::list<Entry> flushed_;
    ReadPause pause_;
};

}  // namespace eddy::ch05
