#include <sys/mman.h>
#include <unistd.h>

#include <eddy/close_after_flush.hpp>
#include <eddy/simple_channel_inbound_handler.hpp>

#include "basic_handlers.hpp"
#include "demo/app.hpp"
#include "echo_pipeline.hpp"
#include "naive_http.hpp"
#include "site_command.hpp"
#include "support/resources.hpp"
#include "support/screen.hpp"

namespace eddy::ch13 {
namespace {

using namespace support;

/// Does NaiveHttp's job, behind this chapter's codec.
class Downloads final : public SimpleChannelInboundHandler<FullHttpRequest> {
public:
    Downloads(FileRegion file, Journal& seen) : file_{std::move(file)}, seen_{&seen} {}

private:
    void channelRead0(ChannelHandlerContext& ctx, FullHttpRequest&& request) override {
        seen_->add(request.method + " " + request.uri + " HTTP/1.1");
        FileRegion body = request.uri == "/large" ? file_ : file_.slice(0, 0);
        ctx.write(HttpResponse{.headers = {{"Content-Length", std::to_string(body.count())}}});
        ctx.write(std::move(body));
        ctx.writeAndFlush(LastHttpContent{});
    }

    FileRegion file_;
    Journal* seen_;
};

/// It is all one hole, so it takes no room anywhere.
FileRegion fileOfZeros(std::size_t size) {
    auto file = detail::FileDescriptor::from("memfd_create", ::memfd_create("large", MFD_CLOEXEC));
    if (::ftruncate(file.number(), static_cast<off_t>(size)) != 0) {
        detail::throwErrno("ftruncate");
    }
    return FileRegion::adopt(file.release());
}

/// By its chunks this is one request. By its Content-Length, the body is only the chunk's size
/// line.
std::string twoFacedRequest(bool statesLength) {
    const std::string hidden = "GET /admin HTTP/1.1\r\nHost: shop\r\n\r\n";  // 0x23 bytes
    return std::string{"POST /comment HTTP/1.1\r\nHost: shop\r\n"} +
           (statesLength ? "Content-Length: 4\r\n" : "") +
           "Transfer-Encoding: chunked\r\n\r\n23\r\n" + hidden + "\r\n0\r\n\r\n";
}

void showDownload(const SocketAddress& server) {
    const std::size_t before = heapInUse();
    Peer client{server};
    const TimePoint asked = now();
    client.send("GET /large HTTP/1.1\r\nHost: shop\r\n\r\n");
    client.receive(1);
    screen::figure("the first byte comes after", screen::time(now() - asked));
    client.receive(64 * kKiB);
    const std::size_t after = heapInUse();
    screen::figure("memory held for that client", screen::bytes(after - std::min(before, after)));
}

void showSmuggling(const SocketAddress& server, Journal& seen, bool statesLength) {
    seen.take();
    Peer client{server};
    client.send(twoFacedRequest(statesLength));
    client.shutdownOutput();
    const std::string replies = client.receiveAll();
    const std::vector<std::string> requests = seen.take();
    screen::figure("requests that the application sees", screen::count(requests.size()));
    for (const std::string& request : requests) {
        screen::line("    " + (request.empty() ? "(an empty line)" : request));
    }
    screen::figure("the client is told", replies.substr(0, replies.find('\r')));
}

void showBoth(const ChannelInitializer::Function& addProtocol, Journal& seen, bool statesLength) {
    const ch07::Server server{[&addProtocol](Channel& child) {
        addProtocol(child);
        child.pipeline().addLast<CloseAfterLastReply>().addLast<ch05::CloseOnError>();
    }};
    showSmuggling(server.address(), seen, statesLength);
    showDownload(server.address());
}

void play(std::size_t fileSize, bool statesLength) {
    const FileRegion file = fileOfZeros(fileSize);
    Journal seen;
    screen::line("One client posts a comment in chunks" +
                 std::string{statesLength ? ", and states a Content-Length too." : "."});
    screen::line("Another asks for a file of " + screen::bytes(fileSize) + ", and stops reading.");

    screen::problem("a server that trusts Content-Length, and reads files into memory");
    showBoth([&](Channel& child) { child.pipeline().addLast<NaiveHttp>(file, seen); }, seen,
             statesLength);

    screen::cure("HttpServerCodec, and a FileRegion");
    const auto addCodec = [&](Channel& child) {
        child.pipeline()
            .addLast<HttpServerCodec>()
            .addLast<HttpObjectAggregator>(kMiB)
            .addLast<Downloads>(file, seen);
    };
    showBoth(addCodec, seen, statesLength);
}

}  // namespace
}  // namespace eddy::ch13

int main(int argc, char** argv) {
    using namespace eddy;
    std::size_t fileMib = 128;
    bool onlyChunks = false;
    ch13::SiteCommand site;
    const demo::App app{
        .title = "Chapter 13: HTTP",
        .playFlags = {demo::NumberFlag{"--file-mib", &fileMib, 16, 1024, "The file's size"},
                      demo::SwitchFlag{"--only-chunks", &onlyChunks,
                                       "Post the comment with no Content-Length"}},
        .play = [&] { ch13::play(fileMib * support::kMiB, !onlyChunks); },
        .next = "read chapters/13-http/README.md, try `make serve CH=13`, then `make run CH=14`",
        .serves = "a web server",
        .serveFlags = site.flags(),
        .serve = [&](demo::Serving& serving) { site.serve(serving); },
    };
    return demo::run(app, argc, argv);
}
