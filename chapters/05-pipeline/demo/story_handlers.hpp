#pragma once

#include <eddy/channel.hpp>

#include "support/journal.hpp"

namespace eddy::ch05 {

/// Fills a pipeline with five small handlers, which write down each hop in `hops`:
///
///     head - text - gate - repeat - shout - apologise - tail
///
/// With `fromTail`, `repeat` replies with `channel.write` in place of `ctx.write`.
void addStoryHandlers(ChannelPipeline& pipeline, support::Journal& hops, bool fromTail);

}  // namespace eddy::ch05
