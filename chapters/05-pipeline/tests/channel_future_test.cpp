#include "loop_fixture.hpp"

namespace eddy::testing {
namespace {

struct ChannelFutureFixture {
    EmbeddedChannel embedded;
    Channel* channel = &embedded.channel();
    ChannelPromise first = channel->newPromise();
    ChannelPromise second = channel->newPromise();
};

TEST_CASE_FIXTURE(ChannelFutureFixture, "a step after a channel's future may take the channel") {
    const Future<std::uint64_t> id =
        first.future().then([](const std::shared_ptr<Channel>& same) { return same->id(); });
    const Future<int> seven = first.future().then([] { return 7; });
    first.setSuccess();
    CHECK(resultOf(id) == channel->id());
    CHECK(resultOf(seven) == 7);
}

TEST_CASE_FIXTURE(ChannelFutureFixture, "channels' futures chain and combine as Future<void>s do") {
    const Future<void> chained = first.future().then([this] { return second.future(); });
    const std::vector both{first.future(), second.future()};
    const Future<void> all = whenAll(both);
    second.setFailure(Boom{});
    CHECK(resultOf(whenAny(both)) == 1);
    first.setSuccess();
    CHECK(stateOf(chained) == "Boom");
    CHECK(stateOf(all) == "Boom");
}

}  // namespace
}  // namespace eddy::testing
