#include <vector>

#include <eddy/detail/codec_support.hpp>
#include <eddy/detail/outgoing.hpp>
#include <eddy/file_region_handler.hpp>

namespace eddy::detail {

void Outgoing::addBody(Message&& body) {
    constexpr std::size_t kCheaperToCopy = 4096;  // than to give each part a promise
    if (body.is<ByteBuf>() && body.as<ByteBuf>().readableBytes() <= kCheaperToCopy) {
        front_.writeBytes(body.as<ByteBuf>());
    } else {
        body_.emplace(std::move(body));
    }
}

void Outgoing::writeTo(ChannelHandlerContext& ctx, const ChannelPromise& promise) {
    if (!body_) {
        ctx.write(std::move(front_), promise);
        return;
    }
    if (body_->is<FileRegion>() && !ctx.pipeline().get<FileRegionHandler>()) {
        ctx.pipeline().addFirst<FileRegionHandler>();
    }
    std::vector<Message> parts;
    if (front_.isReadable()) {
        parts.emplace_back(std::move(front_));
    }
    parts.push_back(std::move(*body_));
    if (back_.isReadable()) {
        parts.emplace_back(std::move(back_));
    }
    writeAsOne(ctx, parts, promise);
}

}  // namespace eddy::detail
