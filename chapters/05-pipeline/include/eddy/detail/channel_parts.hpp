#pragma once

#include <cstddef>
#include <exception>
#include <memory>

#include <eddy/byte_buf.hpp>
#include <eddy/channel_future.hpp>
#include <eddy/detail/transport.hpp>

namespace eddy::detail {

/// Turns a readable socket into inbound events. The channel's loop only.
class Reader {
public:
    virtual ~Reader() = default;

    /// One pass's worth of reading.
    virtual void read() = 0;
};

/// Keeps what has been written until the socket takes it. The channel's loop only, unless a
/// function says otherwise. This base class is the writer of a channel that cannot write.
class Writer {
public:
    virtual ~Writer() = default;

    /// Queues a message, or throws. The channel is open.
    virtual void write(Message&& message, const Promise<void>& promise);

    /// Sends what is queued. The channel is active.
    virtual void flush() {}

    /// The socket, which was full, has room again.
    virtual void onWritable() {}

    /// Fails every write that is still queued, oldest first.
    virtual void failAll(const std::exception_ptr& /*cause*/) {}

    /// Ends the output and completes `promise`, or throws. The channel is active.
    virtual void shutdownOutput(const Promise<void>& promise);

    /// Any thread.
    virtual bool isWritable() const noexcept { return true; }
    virtual std::size_t pendingBytes() const noexcept { return 0; }

    /// The hook in the hop between threads: a write of `size` bytes has been queued for another
    /// thread, and has been dealt with there. Any thread.
    virtual void onWriteQueued(std::size_t /*size*/) {}
    virtual void onWriteFinished(std::size_t /*size*/) {}
};

/// What a channel is made of, below its pipeline. Each kind of channel fills in its own.
struct ChannelParts {
    std::unique_ptr<Transport> transport;
    std::unique_ptr<Reader> reader;
    std::unique_ptr<Writer> writer;
    ByteBufAllocator* allocator = &ByteBufAllocator::unpooled();

    /// Starts to connect, if the channel can.
    void (*connect)(Channel&, const SocketAddress& remote, const Promise<void>&) = nullptr;

    /// See failOperation.
    bool failureReported = false;
};

}  // namespace eddy::detail
