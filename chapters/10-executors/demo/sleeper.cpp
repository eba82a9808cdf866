#include "sleeper.hpp"

#include <algorithm>
#include <charconv>
#include <limits>
#include <thread>

#include <eddy/channel.hpp>

namespace eddy::ch10 {
namespace {

using std::chrono::milliseconds;

constexpr std::uint64_t kLongestSleepMs = 60'000;

/// It looks up now and then: a server that is stopping must not wait for a client that has gone.
void blockFor(milliseconds length, const Channel& channel) {
    const auto end = std::chrono::steady_clock::now() + length;
    for (auto now = end - length; now < end && channel.isOpen();
         now = std::chrono::steady_clock::now()) {
        std::this_thread::sleep_until(std::min(end, now + milliseconds{50}));
    }
}

}  // namespace

std::optional<std::uint64_t> sleepRequest(std::string_view line) {
    constexpr std::string_view kCommand = "sleep ";
    if (!line.starts_with(kCommand)) {
        return std::nullopt;
    }
    const char* end = line.data() + line.size();
    std::uint64_t length = std::numeric_limits<std::uint64_t>::max();  // kept if it overflows
    const auto [stop, error] = std::from_chars(line.data() + kCommand.size(), end, length);
    const std::string_view rest{stop, end};
    const bool whole = error != std::errc::invalid_argument && (rest == "\n" || rest == "\r\n");
    return whole ? std::optional{length} : std::nullopt;
}

void Sleeper::channelRead0(ChannelHandlerContext& ctx, ByteBuf&& line) {
    const std::optional<std::uint64_t> length = sleepRequest(line.view());
    if (!length) {
        ctx.writeAndFlush(std::move(line));
    } else if (*length > kLongestSleepMs) {
        ctx.writeAndFlush(ByteBuf::copyOf("error: the longest sleep is " +
                                          std::to_string(kLongestSleepMs) + " ms\n"));
    } else {
        blockFor(milliseconds{*length}, ctx.channel());
        ctx.writeAndFlush(ByteBuf::copyOf("ok\n"));
    }
}

}  // namespace eddy::ch10
