#include "request_decoder.hpp"

#include <random>

#include <eddy/detail/embedded_parts.hpp>

#include "limits.hpp"
#include "probe.hpp"
#include "redis_peer.hpp"

namespace eddy::testing {
namespace {

using namespace ch12;
using namespace std::string_literals;

/// Shows each request as its words in brackets, and an error as "!" and its text.
class ShowRequests final : public ChannelHandler {
public:
    void channelRead(ChannelHandlerContext& /*ctx*/, Message&& message) override {
        if (message.is<ProtocolError>()) {
            shown.push_back("!"s + message.as<ProtocolError>().what());
            return;
        }
        std::vector<std::string_view> words;
        message.as<Request>().unpack(words);
        std::string& line = shown.emplace_back();
        for (const std::string_view word : words) {
            line.append("[").append(word).append("]");
        }
    }

    Lines shown;
};

Lines decoded(const Lines& reads) {
    const auto sink = std::make_shared<ShowRequests>();
    EmbeddedChannel channel{std::make_shared<RequestDecoder>(), sink};
    for (const std::string& read : reads) {
        channel.writeInbound(bytesOf(read));
    }
    return sink->shown;
}

/// Remembers the largest buffer that it was asked for.
class WatchedAllocator final : public ByteBufAllocator {
public:
    std::size_t largest = 0;

private:
    char* allocate(std::size_t size) override {
        largest = std::max(largest, size);
        return std::allocator<char>{}.allocate(size);
    }
    void deallocate(char* memory, std::size_t size) noexcept override {
        std::allocator<char>{}.deallocate(memory, size);
    }
};

TEST_SUITE_BEGIN("parse");

TEST_CASE("each array in a read is one request") {
    CHECK(decoded({encode({"SET", "k", "v"}) + encode({"GET", "k"})}) ==
          Lines{"[SET][k][v]", "[GET][k]"});
}

TEST_CASE("a word is as long as its header says, whatever bytes it holds") {
    CHECK(decoded({encode({"", "a\r\n$1\r\n", "\0\xff"s})}) == Lines{"[][a\r\n$1\r\n][\0\xff]"s});
}

TEST_CASE("an array of no words is a request with no words") {
    CHECK(decoded({"*0\r\n*-1\r\n" + encode({"PING"})}) == Lines{"", "", "[PING]"});
}

TEST_CASE("a request that is cut anywhere comes out once, when its last byte has come") {
    const std::string bytes = encode({"SET", "key", "*2\r\n"});
    for (std::size_t cut = 1; cut < bytes.size(); ++cut) {
        INFO("cut after ", cut, " bytes");
        REQUIRE(decoded({bytes.substr(0, cut)}).empty());
        REQUIRE(decoded({bytes.substr(0, cut), bytes.substr(cut) + encode({"PING"})}) ==
                Lines{"[SET][key][*2\r\n]", "[PING]"});
    }
}

TEST_CASE("a word that does not end in CRLF is an error, and the last message") {
    for (const std::string word : {"abcd\r\n", "ab\rX", "abX\n"}) {
        INFO("after $2 comes ", quote(word));
        const Lines shown = decoded({encode({"PING"}) + "*1\r\n$2\r\n" + word, encode({"PING"})});
        REQUIRE(shown.size() == 2);
        CHECK(shown[0] == "[PING]");
        CHECK(shown[1].starts_with("!"));
    }
}

TEST_CASE("a request takes its memory from the channel's allocator") {
    WatchedAllocator allocator;
    EmbeddedChannel channel{std::make_shared<RequestDecoder>()};
    dynamic_cast<EmbeddedTransport&>(channel.channel().unsafe()).setAllocator(allocator);
    SUBCASE("an array") {
        channel.writeInbound(bytesOf(encode({"PING"})));
    }
    SUBCASE("a line") {
        channel.writeInbound(bytesOf("PING\n"));
    }
    CHECK(allocator.largest > 0);
}

TEST_CASE("the words that came before an error are let go") {
    EmbeddedChannel channel{std::make_shared<RequestDecoder>()};
    const std::size_t before = heapInUse();
    channel.writeInbound(bytesOf("*2\r\n$16777216\r\n" + std::string(kMaxWordBytes, 'x') + "\r\n"));
    channel.writeInbound(bytesOf("?"));
    CHECK(heapInUse() < before + (8 * kMiB));
}

TEST_CASE("a header that declares a huge length takes no memory until the bytes come") {
    WatchedAllocator allocator;
    EmbeddedChannel channel{std::make_shared<RequestDecoder>()};
    dynamic_cast<EmbeddedTransport&>(channel.channel().unsafe()).setAllocator(allocator);
    channel.writeInbound(ByteBuf::copyOf("*1000000\r\n$16000000\r\nsome", allocator));
    channel.writeInbound(ByteBuf::copyOf(" more", allocator));
    CHECK(allocator.largest < kKiB);
}

TEST_CASE("a line is a request too, with quotes and escapes") {
    CHECK(decoded({"SET  k\t\"a b\\x00\\n\\\"\" 'it\\'s\\n' \"\"\r\n\nPING\n"}) ==
          Lines{"[SET][k][a b\0\n\"][it's\\n][]"s, "", "[PING]"});
}

TEST_CASE("the requests never depend on how the bytes were split") {
    const Lines parts{
        encode({"a", ""}), "*1\r\n", "$1\r\n", "x", "\r\n", "\n", "\"", " ", "*", "2"};
    for (unsigned seed = 1; seed <= 500; ++seed) {
        std::mt19937 random{seed};
        std::string stream;
        while (stream.size() < 60) {
            stream += parts[random() % parts.size()];
        }
        Lines reads;
        for (std::size_t start = 0; start < stream.size(); start += reads.back().size()) {
            reads.push_back(stream.substr(start, 1 + (random() % 5)));
        }
        REQUIRE_MESSAGE(decoded(reads) == decoded({stream}), "seed ", seed);
    }
}

TEST_CASE("a header that is no header is an error, as soon as that shows") {
    for (const std::string& bytes :
         Lines{"*x\r\n", "*1\n", "*01\r\n", "*\r\n", "*" + std::string(23, '1'),
               "*1\r\n:", "*1\r\n$-1\r\n", "GET \"k\r\n"}) {
        INFO("the bytes are ", quote(bytes));
        const Lines shown = decoded({bytes});
        REQUIRE(shown.size() == 1);
        CHECK(shown[0].starts_with("!"));
    }
}

TEST_CASE("each limit is refused at the header that passes it, and is named") {
    const std::string word = "$16777216\r\n" + std::string(kMaxWordBytes, 'x') + "\r\n";
    const auto errorFor = [](const Lines& reads) {
        const Lines shown = decoded(reads);
        return shown.empty() ? "none" : shown.back().substr(0, 100);
    };
    CHECK(errorFor({"*1048576\r\n$16777216\r\n"}) == "none");
    CHECK(contains(errorFor({"*1048577\r\n"}), "1048576"));
    CHECK(contains(errorFor({"*1\r\n$16777217\r\n"}), "16777216"));
    CHECK(contains(errorFor({"*3\r\n", word, word, "$1\r\n"}), "33554432"));
    CHECK(errorFor({std::string(kMaxInlineBytes, 'x')}) == "none");
    CHECK(contains(errorFor({std::string(kMaxInlineBytes + 1, 'x')}), "65536"));
}

TEST_CASE("each request has the whole limit on bytes to itself") {
    EmbeddedChannel channel{std::make_shared<RequestDecoder>()};
    for (int i = 0; i < 3; ++i) {
        channel.writeInbound(bytesOf(encode({std::string(kMaxWordBytes, 'x')})));
        CHECK(channel.readInbound<Request>());
    }
}

TEST_CASE("words that have come are taken, and bad input is not kept") {
    EmbeddedChannel channel{std::make_shared<RequestDecoder>()};
    SUBCASE("a request that is not whole") {
        channel.writeInbound(bytesOf("*3\r\n$1\r\na\r\n$1\r\nb\r\n"));
    }
    SUBCASE("what follows an error") {
        channel.writeInbound(bytesOf("*x\r\nmore"), bytesOf("and more"));
        CHECK(channel.readInbound<ProtocolError>());
    }
    channel.pipeline().remove("RequestDecoder#0");
    CHECK_FALSE_MESSAGE(channel.readInbound<ByteBuf>(),
                        "a decoder that is removed passes on what it has kept");
}

TEST_SUITE_END();

TEST_CASE("each kind of bad request gives its own error") {
    const std::string word = "$16777216\r\n" + std::string(kMaxWordBytes, 'x') + "\r\n";
    const std::vector<std::pair<std::string, std::string>> cases{
        {"*x\r\n", "invalid multibulk length"},
        {"*1\n", "invalid multibulk length"},
        {"*" + std::string(30, '1'), "invalid multibulk length"},
        {"*1048577\r\n", "invalid multibulk length: the limit is 1048576"},
        {"*1\r\n:1\r\n", "expected '$', got ':'"},
        {"*1\r\n$-1\r\n", "invalid bulk length"},
        {"*1\r\n$16777217\r\n", "invalid bulk length: the limit is 16777216"},
        {"*3\r\n" + word + word + "$1\r\n", "too many bytes in one request: the limit is 33554432"},
        {"GET \"k\r\n", "unbalanced quotes in request"},
        {"GET 'k'k\r\n", "unbalanced quotes in request"},
        {std::string(kMaxInlineBytes + 1, 'x'), "too big inline request: the limit is 65536"}};
    for (const auto& [bytes, error] : cases) {
        CHECK(decoded({bytes}) == Lines{"!" + error});
    }
}

}  // namespace
}  // namespace eddy::testing
