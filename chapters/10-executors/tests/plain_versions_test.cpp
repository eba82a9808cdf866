// What one would write first, each beside the input that breaks it. The lesson quotes both.

#include "probe.hpp"

namespace eddy::testing::plain {
namespace {

/// Work that notes each request as it ends. A "slow" one does not end until it is told to.
struct WorkFixture {
    WorkFixture() = default;
    WorkFixture(const WorkFixture&) = delete;
    WorkFixture& operator=(const WorkFixture&) = delete;
    ~WorkFixture() { slowMayEnd.trySuccess(); }

    void work(const std::string& request) {
        if (request == "slow") {
            slowMayEnd.future().await(kPatience);
        }
        done.add(request);
    }

    Promise<void> slowMayEnd = Promise<void>::unbound();
    Journal done;
    DefaultEventExecutorGroup pool{2};
};

struct Offload final : SimpleChannelInboundHandler<std::string> {
    using Work = std::function<void(const std::string&)>;
    Offload(DefaultEventExecutorGroup& group, Work job) : pool{&group}, work{std::move(job)} {}

    void channelRead0(ChannelHandlerContext& /*ctx*/, std::string&& request) override {
        pool->next().execute([job = work, request] { job(request); });
    }

    DefaultEventExecutorGroup* pool;
    Work work;
};

struct OffloadFixture : WorkFixture {
    EmbeddedChannel channel{
        std::make_shared<Offload>(pool, [this](const std::string& request) { work(request); })};
};

TEST_CASE_FIXTURE(OffloadFixture, "a plain pool answers one client's requests out of order") {
    channel.writeInbound(std::string{"slow"}, std::string{"quick"});
    done.await("quick");
    slowMayEnd.trySuccess();
    done.await("slow");
    CHECK(done.take() == Lines{"quick", "slow"});
}

TEST_CASE_FIXTURE(OffloadFixture, "a plain pool lets the loop read far ahead of the work") {
    for (int i = 0; i < 10'000; ++i) {
        channel.writeInbound(std::string{"slow"});
    }
    CHECK(done.take().empty());
    CHECK(channel.channel().unsafe().isReading());  // and it would like some more
}

TEST_CASE_FIXTURE(OffloadFixture, "an event that a plain hand-over skips overtakes the requests") {
    channel.pipeline().addLast(std::make_shared<Probe>(done, "next", "channelInactive"));
    channel.writeInbound(std::string{"slow"});
    channel.finish();
    slowMayEnd.trySuccess();
    done.await("slow");
    CHECK(done.take() == Lines{"next channelInactive", "slow"});
}

}  // namespace
}  // namespace eddy::testing::plain
