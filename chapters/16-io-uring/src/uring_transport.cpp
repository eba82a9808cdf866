#include <eddy/detail/uring_transport.hpp>
#include <eddy/io_uring_event_loop.hpp>

namespace eddy::detail {

void UringTransport::doRegister() {
    auto* uringLoop = dynamic_cast<IoUringEventLoop*>(loop());
    if (uringLoop == nullptr) {
        throw UnsupportedOperationException{"an io_uring channel needs an IoUringEventLoop"};
    }
    join(uringLoop->proactor_, owner().keepAlive());
    markDue();  // someone may have asked to read already
}

std::uint64_t UringTransport::pass() const noexcept {
    return static_cast<const IoUringEventLoop*>(loop())->passCount();
}

void UringTransport::react() {
    report();
    finishCloseIfDone();
}

void UringTransport::doClose(Task done) {
    whenClosed_ = std::move(done);
    markDue();
    finishCloseIfDone();
}

void UringTransport::finishCloseIfDone() {
    if (whenClosed_ && !hasOperationInKernel()) {
        dropInput();
        socket_.close();
        leave();
        std::exchange(whenClosed_, {})();  // which fails the writes, and so frees their buffers
    }
}

std::system_error errorOf(const Completion& completion, const char* call) {
    return {-completion.result, std::system_category(), call};
}

}  // namespace eddy::detail
