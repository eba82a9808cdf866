#include "echo_pipeline.hpp"

#include <eddy/close_after_flush.hpp>
#include <eddy/pause_while_unwritable.hpp>

#include "basic_handlers.hpp"

namespace eddy::ch07 {

void addEcho(Channel& child) {
    child.pipeline()
        .addLast<PauseWhileUnwritable>()
        .addLast<ch05::Echo>()
        .addLast<CloseAfterLastReply>()
        .addLast<ch05::CloseOnError>();
}

}  // namespace eddy::ch07
