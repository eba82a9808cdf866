// The Ring that the kernel has. No other file calls liburing.

#ifdef EDDY_HAS_LIBURING

#include <poll.h>

#include <bit>
#include <queue>
#include <system_error>
#include <vector>

#include <eddy/detail/ring.hpp>
#include <eddy/detail/trace.hpp>

#include "provided_buffers.hpp"

namespace eddy::detail {
namespace {

/// An Operation's address is even, so the lowest bit of a request's `user_data` is free for this.
constexpr std::uintptr_t kCancelMark = 1;

std::uintptr_t tagOf(Operation& operation) noexcept {
    return reinterpret_cast<std::uintptr_t>(&operation);
}

/// liburing returns an error with a minus sign, and leaves `errno` alone.
void requireSuccess(const char* call, int result) {
    if (result < 0) {
        throw std::system_error{-result, std::system_category(), call};
    }
}

void requireSupport(int setUpResult) {
    switch (-setUpResult) {
    case EPERM:
    case EACCES:
        throw IoUringUnavailableException{
            "io_uring is forbidden here, by a container's policy or by kernel.io_uring_disabled"};
    case ENOSYS:
        throw IoUringUnavailableException{"this kernel, or the sandbox around us, has no io_uring"};
    case EINVAL:  // a flag that it does not know
        throw IoUringUnavailableException{"this kernel's io_uring is older than Linux 6.1's"};
    default:
        requireSuccess("io_uring_setup", setUpResult);
    }
}

/// Owns the two queues, which are memory that we share with the kernel.
struct Queues : io_uring {
    explicit Queues(const RingOptions& options) : io_uring{} {
        io_uring_params wishes{.cq_entries = static_cast<unsigned>(options.completions),
                               .flags = IORING_SETUP_CQSIZE | IORING_SETUP_SUBMIT_ALL |
                                        IORING_SETUP_SINGLE_ISSUER | IORING_SETUP_DEFER_TASKRUN |
                                        IORING_SETUP_R_DISABLED};
        const auto submissions = static_cast<unsigned>(options.submissions);
        requireSupport(io_uring_queue_init_params(submissions, this, &wishes));
    }
    Queues(const Queues&) = delete;
    Queues& operator=(const Queues&) = delete;
    ~Queues() { io_uring_queue_exit(this); }
};

class KernelRing final : public Ring {
public:
    explicit KernelRing(const RingOptions& options)
        : buffers_{options.buffers, options.bufferSize},
          queues_{options},
          gatherings_(queues_.sq.ring_entries) {
        io_uring_buf_reg registration = buffers_.registration();
        requireSuccess("io_uring_register", io_uring_register_buf_ring(&queues_, &registration, 0));
    }

    void start() override {
        if (!std::exchange(started_, true)) {
            const auto fd = static_cast<unsigned>(queues_.ring_fd);
            requireSuccess("io_uring_register",
                           io_uring_register(fd, IORING_REGISTER_ENABLE_RINGS, nullptr, 0));
        }
    }

    void acceptAll(Operation& operation, int fd) override {
        io_uring_sqe* request = nextRequest();
        io_uring_prep_multishot_accept(request, fd, nullptr, nullptr, SOCK_NONBLOCK | SOCK_CLOEXEC);
        request->user_data = tagOf(operation);
    }

    void receiveAll(Operation& operation, int fd) override {
        waitingReceives_.emplace(&operation, fd);
        startReceives();
    }

    void send(Operation& operation, int fd, std::span<const iovec> pieces) override {
        io_uring_sqe* request = nextRequest();
        if (pieces.size() == 1) {  // the usual case, and the cheaper request
            io_uring_prep_send(request, fd, pieces[0].iov_base, pieces[0].iov_len, MSG_NOSIGNAL);
        } else {
            auto& [list, header] = gatherings_[static_cast<std::size_t>(request - queues_.sq.sqes)];
            list.assign(pieces.begin(), pieces.end());
            header = {.msg_iov = list.data(), .msg_iovlen = list.size()};
            io_uring_prep_sendmsg(request, fd, &header, MSG_NOSIGNAL);
        }
        request->user_data = tagOf(operation);
    }

    void read(Operation& operation, int fd, std::span<char> room, std::uint64_t offset) override {
        io_uring_sqe* request = nextRequest();
        io_uring_prep_read(request, fd, room.data(), static_cast<unsigned>(room.size()), offset);
        request->user_data = tagOf(operation);
    }

    void awaitWritable(Operation& operation, int fd) override {
        io_uring_sqe* request = nextRequest();
        io_uring_prep_poll_add(request, fd, POLLOUT);
        request->user_data = tagOf(operation);
    }

    void cancel(Operation& operation) override {
        io_uring_sqe* request = nextRequest();
        io_uring_prep_cancel64(request, tagOf(operation), 0);
        request->user_data = tagOf(operation) | kCancelMark;
    }

    void giveBack(const FilledBuffer& buffer) noexcept override { buffers_.provide(buffer.id); }

    std::span<const Completion> submit(Duration timeout) override {
        startReceives();
        submitAndWait(waitingReceives_.empty() ? timeout : Duration::zero());
        receivesStarted_ = 0;
        completions_.clear();
        takeCompletions();
        // What did not fit waits in the kernel, which moves it here only if it is asked to.
        while (io_uring_cq_has_overflow(&queues_)) {
            EDDY_TRACE("enter", {"because", "the completion queue overflowed"});
            io_uring_get_events(&queues_);
            takeCompletions();
        }
        return completions_;
    }

private:
    /// What a `sendmsg` request points to. The kernel copies this when it takes the request, so
    /// there is one for each place in the queue, and none for a connection.
    struct Gathering {
        std::vector<iovec> list;
        msghdr header;
    };

    io_uring_sqe* nextRequest() {
        while (io_uring_sq_space_left(&queues_) == 0) {
            EDDY_TRACE("enter", {"because", "the submission queue is full"});
            requireSuccess("io_uring_enter", io_uring_submit(&queues_));
        }
        return io_uring_get_sqe(&queues_);
    }

    void requestReceive(Operation& operation, int fd) {
        io_uring_sqe* request = nextRequest();
        io_uring_prep_recv_multishot(request, fd, nullptr, 0, 0);
        request->flags |= IOSQE_BUFFER_SELECT;
        request->buf_group = ProvidedBuffers::kGroup;
        request->user_data = tagOf(operation);
    }

    /// No more in a pass than there are buffers, since the rest might only end with ENOBUFS.
    void startReceives() {
        while (!waitingReceives_.empty() && receivesStarted_ < buffers_.count()) {
            const auto [operation, fd] = waitingReceives_.front();
            waitingReceives_.pop();
            requestReceive(*operation, fd);
            ++receivesStarted_;
        }
    }

    void submitAndWait(Duration timeout) {
        EDDY_TRACE_SPAN("select", {"timeoutNs", timeout == Duration::max() ? -1 : timeout.count()},
                        {"requests", io_uring_sq_ready(&queues_)});
        int result = 0;
        if (timeout == Duration::zero()) {
            result = io_uring_submit_and_get_events(&queues_);
        } else if (timeout == Duration::max()) {
            result = io_uring_submit_and_wait(&queues_, 1);
        } else {
            const auto seconds = std::chrono::floor<std::chrono::seconds>(timeout);
            __kernel_timespec limit{seconds.count(), (timeout - seconds).count()};
            io_uring_cqe* first = nullptr;
            result = io_uring_submit_and_wait_timeout(&queues_, &first, 1, &limit, nullptr);
        }
        if (result != -ETIME && result != -EINTR) {
            requireSuccess("io_uring_enter", result);
        }
    }

    void takeCompletions() {
        const unsigned count = io_uring_cq_ready(&queues_);
        const unsigned head = *queues_.cq.khead;
        for (unsigned i = 0; i < count; ++i) {
            completions_.push_back(translate(queues_.cq.cqes[(head + i) & queues_.cq.ring_mask]));
        }
        io_uring_cq_advance(&queues_, count);
    }

    Completion translate(const io_uring_cqe& answer) const noexcept {
        const auto tag = static_cast<std::uintptr_t>(answer.user_data);
        Completion completion{.operation = std::bit_cast<Operation*>(tag & ~kCancelMark),
                              .result = answer.res,
                              .more = (answer.flags & IORING_CQE_F_MORE) != 0,
                              .answersCancel = (tag & kCancelMark) != 0};
        if ((answer.flags & IORING_CQE_F_BUFFER) != 0) {
            const auto id = static_cast<std::uint16_t>(answer.flags >> IORING_CQE_BUFFER_SHIFT);
            const auto size = static_cast<std::size_t>(std::max(answer.res, 0));
            completion.buffer = {id, {buffers_.addressOf(id), size}};
        }
        return completion;
    }

    ProvidedBuffers buffers_;  // first, so that it outlives the queues
    Queues queues_;
    std::vector<Gathering> gatherings_;
    std::vector<Completion> completions_;
    std::queue<std::pair<Operation*, int>> waitingReceives_;
    std::size_t receivesStarted_ = 0;
    bool started_ = false;
};

void requireWithin(const char* name, std::size_t value, std::size_t least, std::size_t most) {
    if (value < least || value > most) {
        throw std::invalid_argument{std::string{name} + " must be from " + std::to_string(least) +
                                    " to " + std::to_string(most) + ", not " +
                                    std::to_string(value)};
    }
}

}  // namespace

// The kernel's answer to a bad size is EINVAL too, which would pass for an old kernel.
std::unique_ptr<Ring> openKernelRing(const RingOptions& options) {
    requireWithin("submissions", options.submissions, 1, 4096);
    requireWithin("completions", options.completions, options.submissions, 65536);
    requireWithin("buffers", options.buffers, 1, 32768);
    requireWithin("bufferSize", options.bufferSize, 1, std::size_t{1} << 20U);
    if (!std::has_single_bit(options.buffers)) {
        throw std::invalid_argument{"buffers must be a power of two, not " +
                                    std::to_string(options.buffers)};
    }
    return std::make_unique<KernelRing>(options);
}

}  // namespace eddy::detail

#else

#include <eddy/detail/ring.hpp>

auto eddy::detail::openKernelRing(const RingOptions& /*options*/) -> std::unique_ptr<Ring> {
    throw IoUringUnavailableException{"this was built without liburing 2.3 or later"};
}

#endif
