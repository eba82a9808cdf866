#include "echo_pipeline.hpp"

#include <eddy/close_after_flush.hpp>
#include <eddy/pause_while_unwritable.hpp>

#include "basic_handlers.hpp"

namespace eddy::ch07 {

void addEcho(Channel& child) {
    // These three have no state, so one of each can serve every connection.
    static const auto echo = std::make_shared<ch05::Echo>();
    static const auto closeAtEnd = std::make_shared<CloseAfterLastReply>();
    static const auto closeOnError = std::make_shared<ch05::CloseOnError>();

    child.pipeline()
        .addLast<PauseWhileUnwritable>()
        .addLast(echo)
        .addLast(closeAtEnd)
        .addLast(closeOnError);
}

}  // namespace eddy::ch07
