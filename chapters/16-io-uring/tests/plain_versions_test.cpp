// The first tries that the lesson breaks. Each test passes by seeing one fail.

#include "ring_fixture.hpp"

namespace eddy::testing {
namespace {

/// It is told of each completion, and has nothing else to do with the proactor.
struct PlainRig : ProactorRig, Participant, Operation {
    PlainRig() : Operation{static_cast<Participant&>(*this)} { join(proactor, nullptr); }

    bool prepare() override { return false; }
    void react() override {}
    void closeNow() override {}

    ScriptedRing& script = ProactorRig::ring;
    Connection connection = Connection::open();
    int fd = connection.ours.fd();
};

struct PlainReader : PlainRig {
    PlainReader() {
        script.receiveAll(*this, fd);
        started();
    }

    void onResult(const Completion& completion) override {
        if (completion.result > 0) {
            channelRead(completion.buffer->bytes);
            script.giveBack(*completion.buffer);
        } else {
            close();
        }
    }

    void channelRead(std::string_view bytes) { heard.emplace_back(bytes); }
    void close() { heard.emplace_back("closed"); }

    Lines heard;
};

TEST_CASE_FIXTURE(PlainReader, "a plain reader closes a good connection when the ring runs dry") {
    script.answer("receive", -ENOBUFS);
    pass();
    CHECK(heard == Lines{"closed"});
}

TEST_CASE_FIXTURE(PlainReader, "a plain reader goes deaf when its receive ends by itself") {
    script.bring("last", false);
    pass();
    CHECK(heard == Lines{"last"});
    CHECK(script.running("receive") == 0);
}

TEST_CASE_FIXTURE(PlainReader, "a plain reader delivers to a handler that has said stop") {
    script.holdCancels();
    cancel();
    script.bring("unwanted");
    pass();
    CHECK(heard == Lines{"unwanted"});
}

struct PlainWriter : PlainRig {
    struct Send final : Operation {
        using Operation::Operation;
        void onResult(const Completion& /*completion*/) override {}

        std::string bytes;
    };

    void writeAndFlush(std::string bytes) {
        Send& send = sends.emplace_back(static_cast<Participant&>(*this));
        send.bytes = std::move(bytes);
        const iovec piece{send.bytes.data(), send.bytes.size()};
        script.send(send, fd, {&piece, 1});
        send.started();
    }

    void onResult(const Completion& /*completion*/) override {}

    std::list<Send> sends;
};

TEST_CASE_FIXTURE(PlainWriter, "with two sends under way, a short one leaves a hole") {
    writeAndFlush("hello ");
    writeAndFlush("world");
    script.take(4);
    script.take();
    CHECK(connection.peer.receive(9) == "hellworld");
}

}  // namespace
}  // namespace eddy::testing
