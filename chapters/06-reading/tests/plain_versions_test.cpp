// What one would write first, each beside the input that breaks it. The lesson quotes both.

#include <poll.h>

#include <array>
#include <memory>

#include <eddy/detail/adaptive_size.hpp>

#include "testing/test.hpp"

namespace eddy::testing::plain {
namespace {

void readUntilEmpty(Socket& socket, const std::function<void(ByteBuf)>& deliver) {
    while (true) {
        ByteBuf buffer = ByteBufAllocator::unpooled().buffer(2048);
        const ReadResult result = socket.read(buffer.writable());
        if (result.bytes == 0) {
            return;
        }
        buffer.commit(result.bytes);
        deliver(std::move(buffer));
    }
}

TEST_CASE("a plain read loop lasts as long as the sender keeps up") {
    Connection connection = Connection::open();
    const std::string chunk = pattern(2048);
    int reads = 0;
    connection.arrive(chunk);
    readUntilEmpty(connection.ours, [&](const ByteBuf& /*buffer*/) {
        if (++reads < 100) {
            connection.arrive(chunk);  // more comes while the handlers are busy
        }
    });
    CHECK(reads == 100);  // in one pass, and it was the sender who chose to stop
}

TEST_CASE("a plain read loop makes two calls for one short message") {
    Connection connection = Connection::open();
    connection.arrive("hello");
    const std::size_t before = callCount(Call::Recv);
    readUntilEmpty(connection.ours, [](const ByteBuf& /*buffer*/) {});
    CHECK(callCount(Call::Recv) - before == 2);
}

class DoubleOrHalve {
public:
    std::size_t guess() const noexcept { return guess_; }

    void record(std::size_t bytes) noexcept {
        if (bytes >= guess_) {
            guess_ = std::min<std::size_t>(guess_ * 2, 65536);
        } else if (bytes <= guess_ / 2) {
            guess_ = std::max<std::size_t>(guess_ / 2, 64);
        }
    }

private:
    std::size_t guess_ = 2048;
};

/// Gives `size` the samples that the read loop would for one message, and counts the buffers that
/// the message fills.
template <typename Size>
int buffersFilledBy(std::size_t message, Size& size) {
    int filled = 0;
    for (std::size_t left = message; left >= size.guess(); ++filled) {
        left -= size.guess();
        size.record(size.guess());
    }
    size.record(message);
    return filled;
}

TEST_CASE("a plain guess forgets a large message as soon as a small one comes") {
    const auto extraReads = [](auto size) {
        int extra = 0;
        for (int round = 0; round < 100; ++round) {
            extra += buffersFilledBy(3000, size);
            extra += buffersFilledBy(40, size);
        }
        return extra;
    };
    CHECK(extraReads(DoubleOrHalve{}) == 100);
    CHECK(extraReads(AdaptiveSize{}) == 20);
}

using Block = std::array<char, 2048>;

struct PlainPool {
    std::unique_ptr<Block> allocate() {
        if (kept.empty()) {
            return std::make_unique<Block>();
        }
        std::unique_ptr<Block> block = std::move(kept.back());
        kept.pop_back();
        return block;
    }

    void deallocate(std::unique_ptr<Block> block) { kept.push_back(std::move(block)); }

    std::vector<std::unique_ptr<Block>> kept;
};

TEST_CASE("a plain pool grows without end on a thread that only frees") {
    PlainPool ofTheLoop;
    PlainPool ofTheOtherThread;
    for (int message = 0; message < 1000; ++message) {
        ofTheOtherThread.deallocate(ofTheLoop.allocate());
    }
    CHECK(ofTheOtherThread.kept.size() == 1000);  // though only one was ever in use

    std::vector<ByteBuf> buffers(1000);
    std::ranges::generate(buffers, [] { return PooledByteBufAllocator::instance().buffer(2048); });
    auto keptByTheRealPool = std::async(std::launch::async, [&buffers] {
        buffers.clear();
        return PooledByteBufAllocator::cachedBytes();
    });
    CHECK(keptByTheRealPool.get() == 256 * 2048);
}

void readAndStayOpen(Socket& socket, Journal& handler) {
    Block block{};
    const ReadResult result = socket.read(block);
    handler.add(result.endOfStream ? "the end" : std::string(block.data(), result.bytes));
}

TEST_CASE("a plain reader that stays open finds the end of the stream in every pass") {
    Connection connection = Connection::open();
    Journal handler;
    connection.peer.shutdownOutput();
    for (int pass = 0; pass < 100; ++pass) {
        REQUIRE(waitFor(connection.ours.fd(), POLLIN));  // what epoll_wait would say
        readAndStayOpen(connection.ours, handler);
    }
    CHECK(handler.count("the end") == 100);
}

TEST_CASE("a plain reader takes a reset for a clean end, if a write met it first") {
    Connection connection = Connection::open();
    Journal handler;
    connection.arrive("half an upl");
    connection.peer.reset();
    REQUIRE(waitFor(connection.ours.fd(), POLLHUP));
    CHECK_THROWS_AS(connection.ours.write("a reply"), std::system_error);
    readAndStayOpen(connection.ours, handler);
    readAndStayOpen(connection.ours, handler);
    CHECK(handler.take() == Lines{"half an upl", "the end"});
}

}  // namespace
}  // namespace eddy::testing::plain
