#pragma once

#include "served.hpp"

namespace eddy::testing {

struct OffloadFixture : ProbeFixture {
    /// A handler that notes its thread for each message, and passes the message on.
    std::shared_ptr<Probe> witness(const std::string& name) {
        return probe(name, "", [this, name](ChannelHandlerContext& ctx, Message&& message) {
            events.add(name + " on " + threadName());
            ctx.fireChannelRead(std::move(message));
        });
    }

    /// Adds X on the first executor and Z behind it. Each notes the numbers that reach it.
    void addCounters() {
        const auto counter = [](const std::string& name, Journal& journal) {
            return std::make_shared<Probe>(
                journal, name, "handlerRemoved channelInactive",
                [&journal](ChannelHandlerContext& ctx, Message&& message) {
                    journal.add(std::to_string(message.as<int>()));
                    ctx.fireChannelRead(std::move(message));
                });
        };
        served.onLoop([&] {
            pipeline.addLast(blocking, "X", counter("X", seenByX)).addLast(counter("Z", seenByZ));
        });
    }

    /// Fires the numbers from `first` to before `end`, and adds them to `expected`.
    void fireNumbers(int first, int end) {
        for (int number = first; number < end; ++number) {
            pipeline.fireChannelRead(number);
            expected.push_back(std::to_string(number));
        }
    }

    Journal seenByX;
    Journal seenByZ;
    Lines expected;
    DefaultEventExecutorGroup blocking{2};
    Served<NioServerSocketChannel> served{[](Channel&) {}};
    ChannelPipeline& pipeline = served.child->pipeline();
};

}  // namespace eddy::testing
