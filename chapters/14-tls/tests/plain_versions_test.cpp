// The first tries that the lesson shows. Each test passes by seeing one fail.

#include <openssl/ssl.h>

#include "tls_fixture.hpp"

namespace eddy::testing {
namespace {

TEST_CASE("a memory BIO keeps the size of its busiest moment") {
    BIO* memory = BIO_new(BIO_s_mem());
    std::string bytes = pattern(kMiB);
    BIO_write(memory, bytes.data(), static_cast<int>(bytes.size()));
    BIO_read(memory, bytes.data(), static_cast<int>(bytes.size()));

    BUF_MEM* kept = nullptr;
    BIO_ctrl(memory, BIO_C_GET_BUF_MEM_PTR, 0, static_cast<void*>(&kept));
    CHECK(BIO_ctrl_pending(memory) == 0);
    CHECK(kept->max >= kMiB);
    BIO_free(memory);
}

TEST_CASE("a client that checks only the chain believes anyone who has any certificate") {
    const SslIdentity thief = makeIdentity({.hosts = "DNS:thief.example"}, pki().authority);
    const auto checkNoName = [](Meeting& both) {
        X509_VERIFY_PARAM_set1_host(SSL_get0_param(both.client.native()), nullptr, 0);
    };
    const auto server = SslContext::forServer({.identities = {thief}});
    CHECK(Meeting{server, pki().client, "bank.example", checkNoName}.hasSucceeded());
}

/// Encrypts and decrypts, for engines that have shaken hands.
class PlainTls : public ChannelHandler {
public:
    void channelRead(ChannelHandlerContext& ctx, Message&& message) override {
        ByteBuf plain;
        engines.server.receive(std::move(message.as<ByteBuf>()));
        engines.server.unwrap(plain);
        if (plain.isReadable()) {
            ctx.fireChannelRead(std::move(plain));
        }
    }

    void write(ChannelHandlerContext& ctx, Message&& message,
               const ChannelPromise& promise) override {
        engines.server.wrap(message.as<ByteBuf>().view(), ctx.alloc());
        ctx.write(engines.server.takeOutput(), promise);
    }

    void close(ChannelHandlerContext& ctx, const ChannelPromise& promise) override {
        engines.server.closeOutbound();
        ctx.writeAndFlush(engines.server.takeOutput());
        ctx.close(promise);
    }

    Meeting engines;
};

struct PlainRig : Rig {
    PlainRig() : Rig{std::make_shared<PlainTls>()} {}

    std::shared_ptr<PlainTls> tls = embedded.pipeline().get<PlainTls>();
    SslEngine& peer = tls->engines.client;
};

TEST_CASE_FIXTURE(PlainRig, "half a record uses up a read, and the rest is never asked for") {
    const std::string record = recordsOf(peer, "hello");
    channel.setAutoRead(false);
    channel.read();
    CHECK(feed(record.substr(0, 9)) == Lines{});
    CHECK(feed(record.substr(9)) == Lines{});
    CHECK_FALSE(embedded.isReading());
}

TEST_CASE_FIXTURE(PlainRig, "a close_notify in each close calls half a reply whole") {
    const OwedReply reply = oweReply();
    reply->writeAndFlush(bytesOf("the first half"));
    channel.close();
    CHECK(textIn(peer, sent()) == "the first half$");
}

TEST_CASE_FIXTURE(PlainRig, "and shutdownOutput passes no handler, so it sends none") {
    send("the whole reply");
    channel.shutdownOutput();
    CHECK(textIn(peer, sent()) == "the whole reply");
}

TEST_CASE_FIXTURE(PlainRig, "anyone on the way can end a stream, and it looks whole") {
    channel.setOption(option::kAllowHalfClosure, true);
    CHECK(feed(recordsOf(peer, "delete everything")) == Lines{"read delete everything"});
    recordsOf(peer, " in the folder tmp");  // which never arrives
    embedded.peerEndsStream();
    CHECK(heard() == Lines{"end", "no more"});
}

}  // namespace
}  // namespace eddy::testing
