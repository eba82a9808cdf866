#pragma once

#include <sys/uio.h>

#include <cerrno>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string_view>

#include <eddy/clock.hpp>
#include <eddy/io_uring.hpp>

namespace eddy::detail {

class Operation;

/// One of the ring's own buffers, into which the kernel has received.
struct FilledBuffer {
    std::uint16_t id;
    std::string_view bytes;
};

/// One answer from the kernel.
struct Completion {
    Operation* operation;

    /// What the system call would have returned, or its `errno` with a minus sign.
    int result;

    /// The operation goes on, and will have another completion.
    bool more = false;

    /// This is the answer to a `cancel`, and says only whether that found the operation.
    bool answersCancel = false;

    /// It is ours until we give it back.
    std::optional<FilledBuffer> buffer;

    /// The request has ended with nothing done, and with nothing wrong: it was cancelled, or the
    /// kernel gave up for a reason of its own. It can be made again.
    bool cameToNothing() const noexcept {
        return result == -ECANCELED || result == -EINTR || result == -EAGAIN || result == -ENOBUFS;
    }
};

/// A queue of requests to the kernel, and a queue of its answers. A request is only noted, until
/// `submit`. Whatever memory it names is the kernel's until its last completion.
///
/// Once it has been started, it is for one thread only.
class Ring {
public:
    virtual ~Ring() = default;

    /// Makes it the calling thread's.
    virtual void start() = 0;

    /// These two are multishot: there is a completion for each connection, or for each buffer.
    /// They may end at any of them. A receive that finds no buffer ends with ENOBUFS.
    virtual void acceptAll(Operation& operation, int fd) = 0;
    virtual void receiveAll(Operation& operation, int fd) = 0;

    /// Waits for room, and may send less than all. There may be up to IOV_MAX pieces. The list of
    /// them is copied, but not the bytes.
    virtual void send(Operation& operation, int fd, std::span<const iovec> pieces) = 0;

    /// Reads from a file, or from anything else that has `read`. It may bring less than all.
    virtual void read(Operation& operation, int fd, std::span<char> room, std::uint64_t offset) = 0;

    /// Completes when the socket is writable, or has failed.
    virtual void awaitWritable(Operation& operation, int fd) = 0;

    /// Asks for an early end, with ECANCELED. It has one completion of its own, before or after
    /// the operation's last. Its result is 0 if that end is sure to come.
    virtual void cancel(Operation& operation) = 0;

    /// Lets the kernel fill a buffer again.
    virtual void giveBack(const FilledBuffer& buffer) noexcept = 0;

    /// Hands over the requests, waits up to `timeout` for a completion, and returns all that there
    /// are. They last until the next call.
    virtual std::span<const Completion> submit(Duration timeout) = 0;
};

/// The real one. Throws IoUringUnavailableException, std::system_error if the machine is short of
/// something, or std::invalid_argument.
std::unique_ptr<Ring> openKernelRing(const RingOptions& options);

}  // namespace eddy::detail
