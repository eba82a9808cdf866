#include <openssl/err.h>
#include <openssl/ssl.h>

#include "tls_fixture.hpp"

namespace eddy::testing {
namespace {

TEST_CASE("a handshake of either version may come a byte at a time") {
    for (const int version : {TLS1_2_VERSION, TLS1_3_VERSION}) {
        SslEngine server{pki().server, std::nullopt};
        SslEngine client{pki().client, "localhost"};
        SSL_set_max_proto_version(client.native(), version);
        const auto trickle = [](SslEngine& from, SslEngine& to) {
            for (ByteBuf flight = from.takeOutput(); flight.isReadable();) {
                to.receive(flight.readBytes(1));
                to.handshake();
            }
        };
        client.handshake();
        for (int round = 0; round < 2; ++round) {
            trickle(client, server);
            trickle(server, client);
        }
        CHECK(textIn(server, recordsOf(client, "text")) == "text");
    }
}

TEST_CASE_FIXTURE(Meeting, "a change to any byte of a record is found, and gives no text") {
    for (std::size_t offset = 0; offset < recordsOf(client, "text").size(); ++offset) {
        Meeting fresh;
        std::string records = recordsOf(fresh.client, "text");
        records[offset] ^= 1;
        records += recordsOf(fresh.client, pattern(300));  // for a length that has grown
        ByteBuf text;
        fresh.server.receive(bytesOf(records));
        CHECK_THROWS_AS(fresh.server.unwrap(text), SslException);
        CHECK(text.view() == "");
    }
}

TEST_CASE_FIXTURE(Meeting, "a record that is played again is refused, and so is all after it") {
    const std::string record = recordsOf(client, "pay");
    CHECK(textIn(server, record) == "pay");
    const std::string error = errorFrom([&] { textIn(server, record); });
    CHECK(contains(error, "bad record mac"));
    CHECK(errorFrom([&] { recordsOf(server, "reply"); }) == error);
    CHECK_FALSE(server.isInboundDone());
}

TEST_CASE_FIXTURE(Meeting, "an error that other code has left on the thread does no harm") {
    const std::string record = recordsOf(client, "text");
    ERR_raise(ERR_LIB_SSL, SSL_R_BAD_LENGTH);
    CHECK(textIn(server, record.substr(0, 9)) == "");
    CHECK(textIn(server, record.substr(9)) == "text");
}

TEST_CASE_FIXTURE(Meeting, "either side may change its keys") {
    SSL_key_update(client.native(), SSL_KEY_UPDATE_REQUESTED);
    CHECK(textIn(server, recordsOf(client, "new")) == "new");
    CHECK(textIn(client, recordsOf(server, "newer")) == "newer");
}

TEST_CASE("a wire that has been read holds no memory") {
    Wire wire{.input = bytesOf("abc")};
    BIO* bio = wire.newBio();
    std::array<char, 2> room{};
    CHECK(BIO_read(bio, room.data(), 2) == 2);
    CHECK(BIO_read(bio, room.data(), 2) == 1);
    CHECK(wire.input.capacity() == 0);
    CHECK(BIO_read(bio, room.data(), 2) <= 0);
    CHECK(BIO_should_retry(bio) != 0);
    BIO_free(bio);
}

}  // namespace
}  // namespace eddy::testing
