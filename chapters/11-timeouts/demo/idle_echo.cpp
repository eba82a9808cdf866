#include "idle_echo.hpp"

#include <eddy/idle_state_handler.hpp>

#include "echo_pipeline.hpp"

namespace eddy::ch11 {
namespace {

class CloseWhenIdle final : public ChannelHandler {
public:
    void userEventTriggered(ChannelHandlerContext& ctx, Message&& event) override {
        if (event.is<IdleStateEvent>()) {
            ctx.close();
        } else {
            ctx.fireUserEventTriggered(std::move(event));  // a drain depends on this line
        }
    }
};

}  // namespace

void addIdleEcho(Channel& child, Delay idleTime) {
    child.pipeline()
        .addLast<IdleStateHandler>(IdleTimes{.all = idleTime, .observeOutput = true})
        .addLast<CloseWhenIdle>();
    ch07::addEcho(child);
}

}  // namespace eddy::ch11
