#include "naive_http.hpp"

#include <eddy/detail/file_transfer.hpp>

namespace eddy::ch13 {

void NaiveHttp::decode(ChannelHandlerContext& ctx, ByteBuf& in, std::vector<Message>& /*out*/) {
    const std::size_t end = in.view().find("\r\n\r\n");
    if (end == std::string_view::npos) {
        return;
    }
    const std::string head{in.view().substr(0, end)};
    const std::size_t field = head.find("Content-Length: ");
    const std::size_t length = field == std::string::npos ? 0 : std::stoul(head.substr(field + 16));
    if (in.readableBytes() < end + 4 + length) {
        return;
    }
    in.skipBytes(end + 4 + length);
    seen_->add(head.substr(0, head.find("\r\n")));

    FileRegion all = file_;
    ByteBuf body = head.starts_with("GET /large ")
                       ? detail::readFront(all, ctx.alloc(), all.count())
                       : ByteBuf{};
    const std::string size = std::to_string(body.readableBytes());
    ctx.write(ByteBuf::copyOf("HTTP/1.1 200 OK\r\nContent-Length: " + size + "\r\n\r\n"));
    ctx.writeAndFlush(std::move(body));
}

}  // namespace eddy::ch13
