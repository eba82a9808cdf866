// The versions that the lesson tries first. Each test passes by seeing one of them fail.

#include <eddy/hold_while_unwritable.hpp>

#include "basic_handlers.hpp"
#include "command_fixture.hpp"
#include "probe.hpp"
#include "redis_pipeline.hpp"
#include "request_decoder.hpp"
#include "session.hpp"

namespace eddy::testing::plain {
namespace {

using namespace ch12;

using Views = std::vector<std::string_view>;

ByteBuf repeated(std::string_view bytes, std::size_t times) {
    ByteBuf all;
    for (std::size_t i = 0; i < times; ++i) {
        all.writeBytes(bytes);
    }
    return all;
}

// 12.1: The decoder

/// Takes a header such as "$5\r\n" off the front of `rest`. It must be whole.
std::size_t takeNumber(std::string_view& rest) {
    const std::size_t end = rest.find('\r');
    const std::int64_t number = parseInteger(rest.substr(1, end - 1)).value();
    rest.remove_prefix(end + 2);
    return static_cast<std::size_t>(number);
}

bool isWholeRequest(std::string_view rest, int& wordsParsed) {
    for (std::size_t left = takeNumber(rest); left > 0; --left) {
        if (rest.empty()) {
            return false;  // and start again after the next read
        }
        const std::size_t length = takeNumber(rest);
        rest.remove_prefix(length + 2);
        ++wordsParsed;
    }
    return true;
}

TEST_CASE("a decoder that starts afresh parses half a million words for a thousand") {
    std::string bytes = "*1000\r\n";
    int wordsParsed = 0;
    while (!isWholeRequest(bytes, wordsParsed)) {
        bytes += "$1\r\nx\r\n";  // one more read
    }
    CHECK(wordsParsed == 500'500);

    // A decoder that is removed passes on the bytes that it has not taken. The real one has none.
    const auto decoder = std::make_shared<RequestDecoder>();
    EmbeddedChannel channel{decoder};
    channel.writeInbound(bytesOf("*1000\r\n"), repeated("$1\r\nx\r\n", 999));
    channel.pipeline().remove(*decoder);
    CHECK_FALSE(channel.finish());
}

/// Behind the decoder, this makes it one that throws.
class ThrowErrors final : public ChannelHandler {
public:
    void channelRead(ChannelHandlerContext& ctx, Message&& message) override {
        if (message.is<ProtocolError>()) {
            throw ProtocolError{message.as<ProtocolError>()};
        }
        ctx.fireChannelRead(std::move(message));
    }
};

TEST_CASE("a decoder that throws loses the reply to the good request before the bad one") {
    Store store{kMiB};
    EmbeddedChannel throwing{std::make_shared<RequestDecoder>(), std::make_shared<ThrowErrors>(),
                             std::make_shared<Session>(store),
                             std::make_shared<ch05::CloseOnError>()};
    EmbeddedChannel real;
    addRedis(real.channel(), store);

    const std::string_view bytes = "INCR n\r\n*x\r\n";
    CHECK_THROWS(throwing.writeInbound(bytesOf(bytes)));
    CHECK(sentBy(throwing).empty());
    real.writeInbound(bytesOf(bytes));
    CHECK(sentBy(real) == ":2\r\n-ERR Protocol error: invalid multibulk length\r\n");
}

// 12.2: The store

struct LockEachCall {
    int get(std::string_view key) {
        const std::scoped_lock lock{mutex};
        const std::string* value = keys.get(key);
        return value != nullptr ? std::stoi(*value) : 0;
    }
    void set(std::string_view key, int value) {
        const std::scoped_lock lock{mutex};
        keys.set(key, std::to_string(value));
    }

    std::mutex mutex;
    Keyspace keys{kMiB};
};

TEST_CASE("a lock in each function loses one of two increments") {
    LockEachCall store;
    const int seenByOne = store.get("n");
    const int seenByTwo = store.get("n");
    store.set("n", seenByOne + 1);
    store.set("n", seenByTwo + 1);
    CHECK(store.get("n") == 1);
}

/// Each look-up reads the clock, and finds that a millisecond has passed.
struct RunningTime {
    Keyspace* operator->() {
        keys.setTime(keys.now() + 1ms);
        return &keys;
    }

    Keyspace keys{kMiB};
};

TEST_CASE("with a clock that runs during a command, a key that should expire lives for ever") {
    RunningTime keys;
    keys->set("n", "41", 3ms);                                     // at 1 ms
    const int old = std::stoi(*keys->get("n"));                    // at 2 ms, it is there
    const std::optional<Millis> deadline = keys->deadlineOf("n");  // at 3 ms, it has gone
    keys->set("n", std::to_string(old + 1), deadline);
    keys->setTime(24h);
    CHECK(keys->get("n") != nullptr);
}

// 12.3: Commands and replies

std::string unknown(const std::string& name) {
    return "-ERR unknown command '" + name + "'\r\n";
}

TEST_CASE_FIXTURE(CommandFixture, "an error that quotes a client's bytes can be three replies") {
    const std::string name = "x\r\n+OK\r\n+";
    CHECK(std::ranges::count(unknown(name), '\n') == 3);
    CHECK(run({name}).starts_with("-ERR unknown command 'x  +OK  +'"));
}

void setEach(Keyspace& keys, const Views& words) {
    for (std::size_t i = 0; i < words.size(); i += 2) {
        keys.set(words[i], words[i + 1]);
    }
}

TEST_CASE_FIXTURE(CommandFixture, "an MSET that checks as it goes fails with half of it done") {
    keys = Keyspace{Keyspace::kEntryOverhead + 2};  // room for one short key
    CHECK_THROWS_AS(setEach(keys, {"a", "1", "b", "2"}), CommandError);
    CHECK(keys.size() == 1);

    keys.clear();
    CHECK(run({"MSET", "a", "1", "b", "2"}).starts_with("-OOM"));
    CHECK(keys.size() == 0);
}

// 12.4: Transactions

struct ListOfRequests : CommandFixture {
    void add(Views words) { queue.push_back(std::move(words)); }
    void exec() {
        for (const Views& words : queue) {
            run(words);
        }
    }

    std::vector<Views> queue;
};

TEST_CASE_FIXTURE(ListOfRequests, "a queue of views runs whatever is in their memory by then") {
    std::string memory = "a";
    add({"INCR", memory});
    memory[0] = 'b';  // the pool lends the same buffer to the next request
    add({"INCR", memory});
    exec();
    CHECK(run({"MGET", "a", "b"}) == "*2\r\n$-1\r\n$1\r\n2");
}

TEST_CASE_FIXTURE(ListOfRequests, "a queue that checks nothing runs half of a transfer") {
    const Views take{"DECRBY", "alice", "10"};
    const Views give{"INCRYB", "bob", "10"};  // misspelt
    add(take);
    add(give);
    exec();
    CHECK(run({"MGET", "alice", "bob"}) == "*2\r\n$3\r\n-10\r\n$-1");

    CommandFixture real;
    real.run({"MULTI"});
    real.run(take);
    real.run(give);
    CHECK(real.run({"EXEC"}).starts_with("-EXECABORT"));
    CHECK(real.keys.size() == 0);
}

// 12.5: The pipeline

/// What the plain sessions share.
class Answering : public ChannelHandler {
public:
    explicit Answering(Store& store) noexcept : store_{&store} {}

protected:
    void answer(const Message& message) {
        Views words;
        message.as<Request>().unpack(words);
        store_->withKeys([&](Keyspace& keys) { runCommand(words, keys, client_, replies_); });
    }

    ByteBuf takeReplies() { return replies_.take(); }

private:
    Store* store_;
    Client client_;
    Replies replies_;
};

class SendEach final : public Answering {
public:
    using Answering::Answering;

    void channelRead(ChannelHandlerContext& ctx, Message&& message) override {
        answer(message);
        ctx.writeAndFlush(takeReplies());
    }
};

template <typename Handler>
std::size_t flushesFor(ByteBuf requests) {
    Store store{kMiB};
    ProbeFixture probes;
    EmbeddedChannel channel{probes.probe("P", "flush"), std::make_shared<RequestDecoder>(),
                            std::make_shared<Handler>(store)};
    channel.writeInbound(std::move(requests));
    return probes.events.take().size();
}

TEST_CASE("a session that sends each reply flushes 16 times for one read") {
    CHECK(flushesFor<SendEach>(repeated("PING\r\n", 16)) == 16);
    CHECK(flushesFor<Session>(repeated("PING\r\n", 16)) == 1);
}

class SendAtTheEnd final : public Answering {
public:
    using Answering::Answering;

    void channelRead(ChannelHandlerContext& /*ctx*/, Message&& message) override {
        answer(message);
    }
    void channelReadComplete(ChannelHandlerContext& ctx) override {
        ctx.writeAndFlush(takeReplies());
    }
};

/// What waits for a client that reads nothing. The key `k` has 10,000 bytes.
template <typename Handler>
std::size_t unsentAfter(ByteBuf requests) {
    Store store{kMiB};
    store.withKeys([](Keyspace& keys) { keys.set("k", pattern(10'000)); });
    EmbeddedChannel channel{std::make_shared<RequestDecoder>(),
                            std::make_shared<HoldWhileUnwritable>(),
                            std::make_shared<Handler>(store)};
    channel.setPeerReading(false);
    channel.peerSends(std::move(requests));
    return channel.channel().pendingWriteBytes();
}

TEST_CASE("a session that writes only at the end of a pass hides its replies from the marks") {
    CHECK(unsentAfter<SendAtTheEnd>(repeated("GET k\r\n", 100)) > 1'000'000);
    CHECK(unsentAfter<Session>(repeated("GET k\r\n", 100)) < 100'000);
}

/// Whether the server still reads from a client that has left 100 KB of replies unread.
bool readsOnAfterALongPipeline(EmbeddedChannel& channel) {
    channel.setPeerReading(false);
    channel.peerSends(repeated("ECHO " + std::string(100, 'x') + "\r\n", 1000));
    return channel.isReading();
}

TEST_CASE("with the usual water marks, the server stops reading before the client starts") {
    Store store{kMiB};
    EmbeddedChannel usualMarks{std::make_shared<RequestDecoder>(),
                               std::make_shared<HoldWhileUnwritable>(),
                               std::make_shared<Session>(store)};
    CHECK_FALSE(readsOnAfterALongPipeline(usualMarks));

    EmbeddedChannel real;
    addRedis(real.channel(), store);
    CHECK(readsOnAfterALongPipeline(real));
}

}  // namespace
}  // namespace eddy::testing::plain
