#pragma once

#include <cstddef>
#include <list>

#include <eddy/channel.hpp>
#include <eddy/detail/nio_transport.hpp>

namespace eddy::ch05 {

/// One system call a message. While the socket is full it pauses reading, as chapter 01's echo
/// does: right for an echo, and wrong for much else. Chapter 07 replaces it.
class PlainWriter final : public detail::Writer {
public:
    PlainWriter(Channel& channel, detail::NioTransport& transport) noexcept
        : channel_{&channel}, transport_{&transport} {}

    void write(Message&& message, const Promise<void>& promise) override;
    void flush() override;
    void onWritable() override { sendFlushed(); }
    void failAll(const std::exception_ptr& cause) override;

private:
    struct Entry {
        ByteBuf bytes;
        Promise<void> promise;
    };

    void sendFlushed();
    bool sendFirst();

    Channel* channel_;
    detail::NioTransport* transport_;
    std::list<Entry> unflushed_;
    std::list<Entry> flushed_;
    ReadPause pause_;
};

}  // namespace eddy::ch05
