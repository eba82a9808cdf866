#include <eddy/channel.hpp>
#include <eddy/channel_initializer.hpp>
#include <eddy/log.hpp>

namespace eddy {

ChannelInitializer::ChannelInitializer(Function initChannel)
    : initChannel_{std::move(initChannel)} {
    if (!initChannel_) {
        throw std::invalid_argument{"a ChannelInitializer needs a function"};
    }
}

// lab: begin filling
void ChannelInitializer::handlerAdded(ChannelHandlerContext& ctx) {
    try {
        initChannel_(ctx.channel());
    } catch (...) {
        detail::logCurrentException("the initializer of channel " +
                                    std::to_string(ctx.channel().id()));
        ctx.close();  // half a pipeline must not serve a client
    }
    ctx.pipeline().remove(ctx.name());
}
// lab: end filling

}  // namespace eddy
