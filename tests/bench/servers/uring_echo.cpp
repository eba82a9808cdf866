// The floor for io_uring: multishot accept and receive, and each provided buffer is sent straight
// back. A connection's buffers wait in a list, with one send under way, so bytes keep their order.

#include <liburing.h>

#include <array>
#include <memory>
#include <system_error>
#include <vector>

#include "listener.hpp"

namespace {

constexpr unsigned kBuffers = 2048;
constexpr unsigned kBufferSize = 2048;
constexpr int kNone = -1;

void require(const char* call, int result) {
    if (result < 0) {
        throw std::system_error{-result, std::system_category(), call};
    }
}

class Server {
public:
    Server() {
        io_uring_params wishes{
            .cq_entries = 16384,
            .flags = IORING_SETUP_SINGLE_ISSUER | IORING_SETUP_DEFER_TASKRUN | IORING_SETUP_CQSIZE};
        require("io_uring_setup", io_uring_queue_init_params(2048, &ring_, &wishes));
        io_uring_register_ring_fd(&ring_);
        io_uring_buf_reg registration{.ring_addr = reinterpret_cast<std::uintptr_t>(offers_.data()),
                                      .ring_entries = kBuffers};
        require("io_uring_register", io_uring_register_buf_ring(&ring_, &registration, 0));
        for (unsigned id = 0; id < kBuffers; ++id) {
            provide(static_cast<int>(id));
        }
    }

    [[noreturn]] void run() {
        submit(Step::Accept, eddy::bench::openListener());
        for (;;) {
            io_uring_submit_and_wait(&ring_, 1);
            const unsigned count = io_uring_cq_ready(&ring_);
            for (unsigned i = 0; i < count; ++i) {
                complete(ring_.cq.cqes[(*ring_.cq.khead + i) & ring_.cq.ring_mask]);
            }
            io_uring_cq_advance(&ring_, count);
            for (; available_ > 0 && !starved_.empty(); starved_.pop_back()) {
                submit(Step::Receive, starved_.back());
            }
        }
    }

private:
    enum class Step : std::uint8_t { Accept, Receive, Send, Close };

    struct Connection {
        int first = kNone;
        int last = kNone;
        bool ended = false;
    };

    struct Buffer {
        int next;
        int sent;
        int size;
    };

    using Bytes = std::array<char, kBufferSize + 64>;  // which spreads them over the cache

    Connection& connection(int fd) { return connections_[static_cast<std::size_t>(fd)]; }
    Buffer& buffer(int id) { return buffers_[static_cast<std::size_t>(id)]; }
    char* bytes(int id) { return memory_[static_cast<std::size_t>(id)].data(); }

    void provide(int id) {
        auto* offers = reinterpret_cast<io_uring_buf_ring*>(offers_.data());
        io_uring_buf_ring_add(offers, bytes(id), kBufferSize, static_cast<std::uint16_t>(id),
                              kBuffers - 1, 0);
        io_uring_buf_ring_advance(offers, 1);
        ++available_;
    }

    void submit(Step step, int fd) {
        while (io_uring_sq_space_left(&ring_) == 0) {
            io_uring_submit(&ring_);
        }
        io_uring_sqe* request = io_uring_get_sqe(&ring_);
        if (step == Step::Accept) {
            io_uring_prep_multishot_accept(request, fd, nullptr, nullptr, 0);
        } else if (step == Step::Receive) {
            io_uring_prep_recv_multishot(request, fd, nullptr, 0, 0);
            request->flags |= IOSQE_BUFFER_SELECT;
            request->buf_group = 0;
        } else if (step == Step::Send) {
            const int id = connection(fd).first;
            const auto left = static_cast<std::size_t>(buffer(id).size - buffer(id).sent);
            io_uring_prep_send(request, fd, bytes(id) + buffer(id).sent, left, MSG_NOSIGNAL);
        } else {
            io_uring_prep_close(request, fd);
        }
        request->user_data = (static_cast<std::uint64_t>(fd) * 4) + static_cast<unsigned>(step);
    }

    void complete(const io_uring_cqe& answer) {
        const auto step = static_cast<Step>(answer.user_data % 4);
        const auto fd = static_cast<int>(answer.user_data / 4);
        if (step == Step::Accept && answer.res >= 0) {
            connections_.resize(
                std::max(connections_.size(), static_cast<std::size_t>(answer.res) + 1));
            connection(answer.res) = {};
            submit(Step::Receive, answer.res);
        } else if (step == Step::Receive && answer.res > 0) {
            queue(fd, static_cast<int>(answer.flags >> IORING_CQE_BUFFER_SHIFT), answer.res);
        } else if (step == Step::Receive && answer.res == -ENOBUFS) {
            starved_.push_back(fd);
        } else if (step == Step::Receive) {
            connection(fd).ended = true;
            if (connection(fd).first == kNone) {
                submit(Step::Close, fd);
            }
        } else if (step == Step::Send) {
            onSent(fd, answer.res);
        }
        const bool goesOn = step == Step::Accept || (step == Step::Receive && answer.res > 0);
        if (goesOn && (answer.flags & IORING_CQE_F_MORE) == 0) {
            submit(step, fd);
        }
    }

    void queue(int fd, int id, int size) {
        Connection& client = connection(fd);
        const bool isIdle = client.first == kNone;
        --available_;
        buffer(id) = {kNone, 0, size};
        (isIdle ? client.first : buffer(client.last).next) = id;
        client.last = id;
        if (isIdle) {
            submit(Step::Send, fd);
        }
    }

    /// After an error the receive ends the connection.
    void onSent(int fd, int result) {
        Connection& client = connection(fd);
        const int id = client.first;
        buffer(id).sent += result;
        if (result < 0 || buffer(id).sent == buffer(id).size) {
            client.first = buffer(id).next;
            provide(id);
        }
        if (client.first != kNone || client.ended) {
            submit(client.first != kNone ? Step::Send : Step::Close, fd);
        }
    }

    alignas(65536) std::array<io_uring_buf, kBuffers> offers_{};
    std::array<Bytes, kBuffers> memory_{};
    std::array<Buffer, kBuffers> buffers_{};
    io_uring ring_{};
    std::vector<Connection> connections_;  // by descriptor
    std::vector<int> starved_;
    int available_ = 0;
};

}  // namespace

int main() {
    std::make_unique<Server>()->run();
}
