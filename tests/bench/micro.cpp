// Two costs that no socket is part of, measured as NettyMicro.java measures them. Each prints one
// line for each trial.
//
//   eddy-micro hop       nanoseconds for an event to pass one handler
//   eddy-micro execute   nanoseconds for each task that another thread hands to a loop

#include <sched.h>

#include <functional>
#include <iostream>
#include <string_view>
#include <utility>

#include <eddy/eddy.hpp>

namespace {

using namespace eddy;

constexpr int kTrials = 8;
constexpr int kHandlers = 10;

void pinTo(std::size_t cpu) {
    cpu_set_t set{};
    CPU_SET(cpu, &set);
    if (::sched_setaffinity(0, sizeof set, &set) < 0) {
        detail::throwErrno("sched_setaffinity");
    }
}

/// Nanoseconds for each of the `count` things that `work` does.
double timeEach(long count, const std::function<void()>& work) {
    const auto start = std::chrono::steady_clock::now();
    work();
    const Duration elapsed = std::chrono::steady_clock::now() - start;
    return static_cast<double>(elapsed.count()) / static_cast<double>(count);
}

/// A class for each `Number`, as a real pipeline has.
template <int Number>
class Pass final : public ChannelHandler {
public:
    void channelRead(ChannelHandlerContext& ctx, Message&& message) override {
        ctx.fireChannelRead(std::move(message));
    }
};

class Sink final : public ChannelHandler {
public:
    void channelRead(ChannelHandlerContext& /*ctx*/, Message&& /*message*/) override {}
};

template <int... Numbers>
double timeEventThrough(std::integer_sequence<int, Numbers...> /*handlers*/) {
    constexpr long kEvents = 2'000'000;
    EmbeddedChannel channel;
    ChannelPipeline& pipeline = channel.pipeline();
    (pipeline.addLast<Pass<Numbers>>(), ...);
    pipeline.addLast<Sink>();
    return timeEach(kEvents, [&pipeline] {
        for (long i = 0; i < kEvents; ++i) {
            pipeline.fireChannelRead(i);
        }
    });
}

double timeHop() {
    return (timeEventThrough(std::make_integer_sequence<int, kHandlers>{}) -
            timeEventThrough(std::integer_sequence<int>{})) /
           kHandlers;
}

double timeExecute(EventExecutor& loop) {
    constexpr long kBatches = 50;
    constexpr long kBatch = 100'000;
    alignas(64) long ran = 0;
    const double each = timeEach(kBatches * kBatch, [&loop, counter = &ran] {
        for (long batch = 0; batch < kBatches; ++batch) {
            for (long i = 0; i < kBatch; ++i) {
                loop.execute([counter] { ++*counter; });
            }
            loop.submit([] {}).sync();
        }
    });
    if (ran != kBatches * kBatch) {
        throw std::logic_error{"a task was lost"};
    }
    return each;
}

}  // namespace

int main(int argc, char** argv) {
    const bool hop = argc > 1 && std::string_view{argv[1]} == "hop";
    NioEventLoopGroup group{1};
    NioEventLoop& loop = group.next();
    loop.submit([] { pinTo(0); }).sync();
    pinTo(1);
    for (int trial = 0; trial < kTrials; ++trial) {
        std::cout << (hop ? timeHop() : timeExecute(loop)) << '\n';
    }
}
