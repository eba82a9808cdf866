// Any bytes, through chapter 12's whole pipeline. The store must stay within its limit, nothing may
// be logged, and how the input is split must change no reply.

#include "feeding.hpp"
#include "redis_pipeline.hpp"
#include "words.hpp"

namespace eddy::fuzz {
namespace {

constexpr std::size_t kCapacity = 1024;
constexpr ch12::Millis kStart{1'000'000};  // the same for both runs of an input

/// Two commands give the channel's number, which is new for each run.
bool mayShowChannelId(std::string_view bytes) {
    for (std::size_t i = 0; i < bytes.size(); ++i) {
        if (ch12::spells(bytes.substr(i, 5), "hello") || ch12::spells(bytes.substr(i, 2), "id")) {
            return true;
        }
    }
    return false;
}

std::string repliesTo(std::string_view bytes, std::size_t step) {
    ch12::Store store{kCapacity, std::make_shared<ManualClock>(), kStart};
    EmbeddedChannel channel;
    ch12::addRedis(channel.channel(), store);
    feed(channel, bytes, step);
    channel.finish();
    require(store.withKeys([](ch12::Keyspace& keys) { return keys.usedBytes(); }) <= kCapacity,
            "the store passed its limit");

    std::string replies;
    while (const std::optional<ByteBuf> reply = channel.readOutbound<ByteBuf>()) {
        replies += reply->view();
    }
    require(replies.empty() || replies.ends_with("\r\n"), "a reply was left unfinished");
    return replies;
}

}  // namespace

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    setLogSink([](LogLevel, std::string_view line) { require(false, std::string{line}.c_str()); });
    const std::string_view bytes{reinterpret_cast<const char*>(data), size};
    const std::string whole = repliesTo(bytes, size);
    const std::string split = repliesTo(bytes, 1 + (size % 7));
    require(whole == split || mayShowChannelId(bytes),
            "the replies depend on how the input was split");
    return 0;
}

}  // namespace eddy::fuzz
