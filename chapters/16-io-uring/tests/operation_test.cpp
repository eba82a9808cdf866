#include "ring_fixture.hpp"

namespace eddy::testing {
namespace {

struct OperationRig : ProactorRig, Participant, Operation {
    OperationRig() : Operation{static_cast<Participant&>(*this)} { join(proactor, nullptr); }

    void receive() {
        script.receiveAll(*this, socket.fd());
        started();
    }

    bool prepare() override { return false; }
    void react() override {}
    void closeNow() override {}
    void onResult(const Completion& completion) override {
        results.push_back(std::to_string(completion.result));
    }

    ScriptedRing& script = ProactorRig::ring;
    Socket socket = Socket::open(AF_INET);
    Lines results;
};

struct Cancelling : OperationRig {
    Cancelling() {
        script.holdCancels();
        receive();
        cancel();
        CHECK(script.takeRequests() == Lines{"receive", "cancel receive"});
    }
};

const std::string kCancelled = std::to_string(-ECANCELED);

TEST_SUITE_BEGIN("operation");
TEST_CASE_FIXTURE(OperationRig,
                  "a request is the kernel's until a completion has no more to come") {
    CHECK_FALSE(isInKernel());
    receive();
    CHECK(isInKernel());
    script.answer("receive", 5, true);
    pass();
    CHECK(isInKernel());
    script.answer("receive", 7, false);
    pass();
    CHECK_FALSE(isInKernel());
    CHECK(results == Lines{"5", "7"});
}

TEST_CASE_FIXTURE(OperationRig, "an error that has more to come does not end the request") {
    receive();
    script.answer("receive", -ECONNABORTED, true);
    pass();
    CHECK(isInKernel());
}

TEST_CASE_FIXTURE(OperationRig, "with no request running, a cancel asks for nothing") {
    cancel();
    receive();
    script.answer("receive", 0);
    pass();
    cancel();
    CHECK(script.takeRequests() == Lines{"receive"});
    CHECK_FALSE(isInKernel());
}

TEST_CASE_FIXTURE(Cancelling, "a cancel that is under way, or has succeeded, is not repeated") {
    cancel();
    script.answerCancel(0);
    pass();
    cancel();
    CHECK(script.takeRequests().empty());
}

TEST_CASE_FIXTURE(Cancelling, "results still come after a cancel has succeeded") {
    script.answerCancel(0);
    script.answer("receive", 5, true);
    pass();
    CHECK(isInKernel());
    script.answer("receive", -ECANCELED);
    pass();
    CHECK_FALSE(isInKernel());
    CHECK(results == Lines{"5", kCancelled});
}

TEST_CASE_FIXTURE(Cancelling, "the kernel has the address until the cancel too is answered") {
    script.answer("receive", 0);
    pass();
    CHECK(isInKernel());
    script.answerCancel(-ENOENT);
    pass();
    CHECK_FALSE(isInKernel());
    CHECK(script.takeRequests().empty());
    CHECK(results == Lines{"0"});
}

TEST_CASE_FIXTURE(Cancelling, "a cancel that misses a running request is made again, unasked") {
    for (const int miss : {-ENOENT, -EALREADY}) {
        script.answerCancel(miss);
        pass();
        CHECK(script.takeRequests() == Lines{"cancel receive"});
    }
    CHECK(results.empty());
}

TEST_CASE_FIXTURE(Cancelling, "the next request can be cancelled in its turn, and only then") {
    script.answerCancel(0);
    script.answer("receive", -ECANCELED);
    pass();
    receive();
    script.answer("receive", 5, true);
    pass();
    CHECK(script.takeRequests() == Lines{"receive"});
    cancel();
    CHECK(script.takeRequests() == Lines{"cancel receive"});
}
TEST_SUITE_END();

}  // namespace
}  // namespace eddy::testing
