// What a message costs the echo, beside chapter 07's.

#include <poll.h>
#include <unistd.h>

#include <cstdlib>

#include "basic_handlers.hpp"
#include "coroutine_echo.hpp"
#include "coroutine_fixture.hpp"
#include "echo_pipeline.hpp"
#include "served.hpp"

// A sanitizer has an `operator new` of its own, so there only system calls are counted.
#if !defined(__SANITIZE_ADDRESS__) && !defined(EDDY_THREAD_SANITIZER)
#define EDDY_COUNTS_ALLOCATIONS
#endif
#ifdef __has_feature
#if __has_feature(address_sanitizer)
#undef EDDY_COUNTS_ALLOCATIONS
#endif
#endif

namespace {
thread_local std::size_t allocationsOfThisThread = 0;
}  // namespace

#ifdef EDDY_COUNTS_ALLOCATIONS
void* operator new(std::size_t size) {
    ++allocationsOfThisThread;
    if (void* memory = std::malloc(size)) {
        return memory;
    }
    throw std::bad_alloc{};
}

void operator delete(void* memory) noexcept {
    std::free(memory);
}

void operator delete(void* memory, std::size_t /*size*/) noexcept {
    std::free(memory);
}
#endif

namespace eddy::testing {
namespace {

constexpr std::size_t kEchoes = 200;

struct EchoCost {
    std::size_t allocations = 0;
    std::size_t epollCtls = 0;
    std::size_t recvs = 0;
    std::size_t sends = 0;
};

/// What the server spends on kEchoes messages, once it is warm. Nothing but those runs between the
/// two looks, which a handler at the head takes.
EchoCost costOf(const ChannelInitializer::Function& addEcho) {
    struct Meter final : ChannelHandler {
        void channelRead(ChannelHandlerContext& ctx, Message&& message) override {
            ++seen;
            if (seen == kEchoes || seen == 2 * kEchoes) {
                cost = {allocationsOfThisThread - cost.allocations,
                        callCount(Call::EpollCtl) - cost.epollCtls,
                        callCount(Call::Recv) - cost.recvs,
                        callCount(Call::Send) + callCount(Call::SendMsg) - cost.sends};
            }
            ctx.fireChannelRead(std::move(message));
        }

        std::size_t seen = 0;
        EchoCost cost;
    };
    const auto meter = std::make_shared<Meter>();
    Served<NioServerSocketChannel> served{[&](Channel& child) {
        child.pipeline().addLast(meter);
        addEcho(child);
    }};
    // The client's own calls must not be among those that are counted.
    const int fd = served.peer.socket().fd();
    for (std::size_t i = 0; i < 2 * kEchoes; ++i) {
        char byte = 'x';
        REQUIRE((::write(fd, &byte, 1) == 1 && waitFor(fd, POLLIN) && ::read(fd, &byte, 1) == 1));
    }
    return runOn(served.loop, [&] { return meter->cost; });
}

TEST_CASE("an echo costs a coroutine one recv and one send, and no epoll_ctl or allocation") {
    const EchoCost cost = costOf(ch15::addCoroutineEcho);
    CHECK(cost.recvs == kEchoes);
    CHECK(cost.sends == kEchoes);
    CHECK(cost.epollCtls == 0);
#ifdef EDDY_COUNTS_ALLOCATIONS
    CHECK(cost.allocations == 0);
#endif
}

#ifdef EDDY_COUNTS_ALLOCATIONS
TEST_CASE("a call of another coroutine costs one allocation") {
    const auto echoOne = [](Conversation& client) -> Coroutine<> {
        ByteBuf bytes = co_await client.read<ByteBuf>();
        co_await client.write(std::move(bytes));
    };
    const auto echo = [&](Conversation& client) -> Coroutine<> {
        while (true) {
            co_await echoOne(client);
        }
    };
    const EchoCost cost = costOf([&](Channel& child) {
        child.pipeline().addLast<CoroutineHandler>(echo).addLast<ch05::CloseOnError>();
    });
    CHECK(cost.allocations == kEchoes);
}
#endif

}  // namespace
}  // namespace eddy::testing
