#include <eddy/detail/pending_bytes.hpp>

#include "probe.hpp"

namespace eddy::testing {
namespace {

struct MarksFixture : ProbeFixture {
    EmbeddedChannel channel{probe("P", "channelWritabilityChanged")};
    PendingBytes pending{channel.channel().unsafe()};
};

TEST_CASE_FIXTURE(MarksFixture,
                  "a channel is unwritable above the high mark, until below the low") {
    OptionRequest marks{option::kWriteBufferWaterMark, WriteBufferWaterMark{400, 600}};
    pending.serve(marks);
    pending.add(600);
    CHECK(pending.isWritable());
    pending.add(1);
    CHECK_FALSE(pending.isWritable());
    pending.subtract(201);
    CHECK_FALSE_MESSAGE(pending.isWritable(), "between the marks, nothing changes");
    pending.subtract(1);
    CHECK(pending.isWritable());
    CHECK(pending.total() == 399);
}

TEST_CASE_FIXTURE(MarksFixture, "there is one event for each change of writability") {
    for (int i = 0; i < 3; ++i) {
        pending.add(100'000);
    }
    CHECK(events.count("Changed") == 1);
    for (int i = 0; i < 30; ++i) {
        pending.subtract(10'000);
    }
    CHECK(events.count("Changed") == 2);
}

}  // namespace
}  // namespace eddy::testing
