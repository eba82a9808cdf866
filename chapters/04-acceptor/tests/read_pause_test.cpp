#include "fake_transport.hpp"
#include "testing/test.hpp"

namespace eddy::testing {
namespace {

TEST_CASE_FIXTURE(TransportFixture,
                  "one pause does not undo another, and may outlive its channel") {
    transport->connectFromBirth();
    registerQuietly();
    transport->beginRead();
    ReadPause first = transport->pauseReading();
    ReadPause second = transport->pauseReading();
    first.release();
    CHECK_FALSE(transport->isReading());
    second.release();
    CHECK(transport->isReading());

    first = transport->pauseReading();
    transport.reset();
    CHECK_FALSE(first);
}

}  // namespace
}  // namespace eddy::testing
