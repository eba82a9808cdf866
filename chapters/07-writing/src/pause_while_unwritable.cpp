#include <eddy/channel.hpp>
#include <eddy/pause_while_unwritable.hpp>

namespace eddy {

// lab: begin pausing
void PauseWhileUnwritable::handlerAdded(ChannelHandlerContext& ctx) {
    update(ctx.channel());
}

void PauseWhileUnwritable::handlerRemoved(ChannelHandlerContext& /*ctx*/) {
    pause_.release();
}

void PauseWhileUnwritable::channelWritabilityChanged(ChannelHandlerContext& ctx) {
    update(ctx.channel());
    ctx.fireChannelWritabilityChanged();
}

void PauseWhileUnwritable::update(Channel& channel) {
    pause_ = channel.isWritable() ? ReadPause{} : channel.pauseReading();
}
// lab: end pausing

}  // namespace eddy
