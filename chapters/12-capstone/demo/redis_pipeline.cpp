#include "redis_pipeline.hpp"

#include <eddy/close_after_flush.hpp>
#include <eddy/hold_while_unwritable.hpp>
#include <eddy/write_options.hpp>

#include "basic_handlers.hpp"
#include "limits.hpp"
#include "request_decoder.hpp"
#include "session.hpp"

namespace eddy::ch12 {

void addRedis(Channel& child, Store& store) {
    child.setOption(option::kWriteBufferWaterMark,
                    {.low = kMaxUnsentBytes / 2, .high = kMaxUnsentBytes});
    child.pipeline()
        .addLast<RequestDecoder>()
        .addLast<HoldWhileUnwritable>()
        .addLast<Session>(store)
        .addLast<CloseAfterLastReply>()
        .addLast<ch05::CloseOnError>();
}

}  // namespace eddy::ch12
