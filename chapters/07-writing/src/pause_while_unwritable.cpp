#include <eddy/channel.hpp>
#include <eddy/pause_while_unwritable.hpp>

namespace eddy {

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
    // lab: begin update
    pause_ = channel.isWritable() ? ReadPause{} : channel.pauseReading();
    // lab: end update
}

}  // namespace eddy
