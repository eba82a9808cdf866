#include <eddy/detail/coroutine_frame.hpp>

namespace eddy::detail {
namespace {

constinit thread_local bool destroyingUnfinishedFrame = false;

}  // namespace

void DestroyFrame::operator()(CoroutineFrame* frame) const noexcept {
    const bool returned = frame->handle.done() && !*frame->error;
    const bool before = destroyingUnfinishedFrame;
    destroyingUnfinishedFrame = before || !returned;
    frame->handle.destroy();
    destroyingUnfinishedFrame = before;
}

bool isBreakingOff() noexcept {
    return destroyingUnfinishedFrame || std::uncaught_exceptions() > 0;
}

}  // namespace eddy::detail
