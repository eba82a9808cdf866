#include "read_ahead.hpp"

#include "ring_fixture.hpp"

namespace eddy::testing {
namespace {

/// Pieces of 4 bytes, and a window of 3.
struct ReadAheadRig : ProactorRig {
    ReadAheadRig() {
        pass();
        CHECK(sorted(ring.takeRequests()) == Lines{"read 4 at 0", "read 4 at 4", "read 4 at 8"});
    }

    static Lines sorted(Lines lines) {
        std::ranges::sort(lines);
        return lines;
    }

    /// Makes passes until there is nothing to do, and returns what the callbacks have heard.
    Lines play() {
        for (int i = 0; i < 8; ++i) {
            pass();
        }
        CHECK_FALSE(isBusy);
        CHECK(ring.complaints() == Lines{});
        return std::exchange(heard, {});
    }

    Lines heard;
    std::function<void()> afterPiece = [] {};
    std::shared_ptr<lab16::ReadAhead> reader = lab16::ReadAhead::start(
        proactor, FileDescriptor::from("open", ::open("/dev/null", O_RDONLY | O_CLOEXEC)),
        {.pieceSize = 4,
         .window = 3,
         .onPiece =
             [this](ByteBuf bytes) {
                 heard.push_back(bytes.toString());
                 afterPiece();
             },
         .onEnd =
             [this](const std::exception_ptr& cause) {
                 CHECK(ring.running("read") == 0);
                 heard.push_back("end: " + kindOf(cause));
             }});
};

TEST_SUITE_BEGIN("read-ahead");
TEST_CASE_FIXTURE(ReadAheadRig, "pieces come in the file's order, whichever read finishes first") {
    reader->want(10);
    ring.fill(8, "cccc");
    ring.fill(4, "bbbb");
    CHECK(play().empty());
    CHECK(ring.takeRequests().empty());
    ring.fill(0, "aaaa");
    CHECK(play() == Lines{"aaaa", "bbbb", "cccc"});
    CHECK(sorted(ring.takeRequests()) == Lines{"read 4 at 12", "read 4 at 16", "read 4 at 20"});
}

TEST_CASE_FIXTURE(ReadAheadRig, "a piece waits until it is wanted, and holds its place meanwhile") {
    ring.fill(0, "aaaa");
    ring.fill(4, "bbbb");
    ring.fill(8, "cccc");
    CHECK(play().empty());
    CHECK(ring.takeRequests().empty());
    reader->want(1);
    reader->want(1);
    CHECK(heard.empty());
    CHECK(play() == Lines{"aaaa", "bbbb"});
    CHECK(sorted(ring.takeRequests()) == Lines{"read 4 at 12", "read 4 at 16"});
}

TEST_CASE_FIXTURE(ReadAheadRig, "a short read is not the end of the file") {
    reader->want(10);
    ring.fill(0, "a");
    ring.fill(4, "", -EAGAIN);
    CHECK(play().empty());
    CHECK(sorted(ring.takeRequests()) == Lines{"read 3 at 1", "read 4 at 4"});
    ring.fill(1, "bcd");
    CHECK(play() == Lines{"abcd"});
}

TEST_CASE_FIXTURE(ReadAheadRig, "the last piece may be short, and nothing past the end counts") {
    reader->want(10);
    ring.fill(8, "grew");
    ring.fill(4, "b");
    ring.fill(0, "aaaa");
    CHECK(play() == Lines{"aaaa"});
    ring.fill(5, "");
    CHECK(play() == Lines{"b", "end: no error"});
}

TEST_CASE_FIXTURE(ReadAheadRig, "the end need not be wanted, but comes behind every piece") {
    ring.fill(4, "");
    ring.fill(0, "aaaa");
    CHECK(play().empty());
    reader->want(1);
    CHECK(play() == Lines{"aaaa", "end: no error"});
    CHECK(std::ranges::count(ring.takeRequests(), "read 4 at 12") == 0);
}

TEST_CASE_FIXTURE(ReadAheadRig, "an error comes behind the bytes that were before it") {
    reader->want(10);
    ring.fill(4, "bb");
    play();
    ring.fill(6, "", -EIO);
    CHECK(play().empty());
    ring.fill(0, "aaaa");
    CHECK(play() == Lines{"aaaa", "bb", "end: system_error"});
}

TEST_CASE_FIXTURE(ReadAheadRig, "a stop from a callback lets no further piece through") {
    reader->want(10);
    afterPiece = [this] { reader->stop(); };
    ring.fill(0, "aaaa");
    ring.fill(4, "bbbb");
    CHECK(play() == Lines{"aaaa", "end: CancellationException"});
    reader->stop();
    reader->want(1);
    CHECK(play().empty());
}

TEST_CASE_FIXTURE(ReadAheadRig, "a stop with no read running ends by itself") {
    ring.fill(0, "aaaa");
    ring.fill(4, "bbbb");
    ring.fill(8, "cccc");
    play();
    reader->stop();
    CHECK(heard.empty());
    CHECK(play() == Lines{"end: CancellationException"});
}

TEST_CASE_FIXTURE(ReadAheadRig, "its buffers and its file outlast every read and every cancel") {
    ring.holdCancels();
    reader->want(10);
    const std::weak_ptr watch = reader;
    std::exchange(reader, nullptr)->stop();
    CHECK(play().empty());
    CHECK(ring.takeRequests() == Lines(3, "cancel read"));
    ring.fill(0, "late");
    ring.fill(4, "", -ECANCELED);
    ring.fill(8, "", -ECANCELED);
    ring.answerCancel(-ENOENT);
    ring.answerCancel(0);
    CHECK(play().empty());
    ring.answerCancel(0);
    CHECK(play() == Lines{"end: CancellationException"});
    CHECK(watch.expired());
}
TEST_SUITE_END();

}  // namespace
}  // namespace eddy::testing
