// What one would write first, each beside the input that breaks it. The lesson quotes both.

#include <poll.h>

#include "basic_handlers.hpp"
#include "client_fixture.hpp"
#include "served.hpp"
#include "support/dead_ends.hpp"
#include "testing/socket_folder.hpp"

namespace eddy::testing::plain {
namespace {

bool connects(Socket& socket, const SocketAddress& address) {
    const std::error_code error = socket.startConnect(address);
    return (!error || error.value() == EAGAIN) && waitFor(socket.fd(), POLLOUT);
}

TEST_CASE("a plain connect takes a refusal for a connection") {
    const ClosedPort nobody;
    Socket socket = Socket::open(AF_INET);
    CHECK(connects(socket, nobody.address()));
    CHECK_THROWS_AS(socket.write("hello"), std::system_error);  // now we find out
}

TEST_CASE_FIXTURE(SocketFolder, "a plain wait on a full Unix listener finds a false connection") {
    Socket listener = Socket::open(AF_UNIX);
    listener.bind(abstractAddress());
    listener.listen(0);
    const Peer fillsTheQueue{abstractAddress()};
    Socket socket = Socket::open(AF_UNIX);
    CHECK(connects(socket, abstractAddress()));
    CHECK_FALSE(socket.takeError());  // and SO_ERROR agrees
    CHECK_THROWS_AS(socket.write("hello"), std::system_error);
}

ChannelFuture connectByName(Bootstrap& bootstrap, const std::string& host, std::uint16_t port) {
    return bootstrap.connect(SocketAddress::resolve(host, port).front());
}

TEST_CASE_FIXTURE(ClientFixture, "a plain connect by name tries only the first address") {
    const FakeNames names{[](const std::string&) { return Lines{"::1", "127.0.0.1"}; }};
    CHECK(outcomeOf(connectByName(bootstrap, "localhost", target.port())) != "success");
    CHECK(outcomeOf(bootstrap.connect("localhost", target.port())) == "success");
}

struct PlainRelay final : ChannelHandler {
    explicit PlainRelay(Channel& to) noexcept : other{&to} {}

    void channelRead(ChannelHandlerContext& /*ctx*/, Message&& message) override {
        other->writeAndFlush(std::move(message));
    }

    void channelInactive(ChannelHandlerContext& /*ctx*/) override { closeAfterFlush(*other); }

    Channel* other;
};

TEST_CASE("a plain relay keeps all that a stalled side does not take") {
    EmbeddedChannel target;
    target.setPeerReading(false);
    EmbeddedChannel client{std::make_shared<PauseWhileUnwritable>(),
                           std::make_shared<PlainRelay>(target.channel())};
    client.writeInbound(bytesOf(pattern(kMiB)));
    CHECK_FALSE(target.channel().isWritable());
    CHECK(client.channel().unsafe().isReading());  // it is not the one that is full
}

TEST_CASE("a plain relay turns a broken reply into one that looks whole") {
    Served<NioServerSocketChannel> client{[](Channel&) {}};
    Served<NioServerSocketChannel> target{[&client](Channel& channel) {
        channel.pipeline().addLast<PlainRelay>(*client.child).addLast<ch05::CloseOnError>();
    }};
    target.arrive("half a rep");
    target.peer.reset();
    CHECK(client.peer.receiveAll() == "half a rep");  // and then a clean end
}

}  // namespace
}  // namespace eddy::testing::plain
