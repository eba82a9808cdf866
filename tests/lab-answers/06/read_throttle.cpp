#include "read_throttle.hpp"

namespace eddy::ch06 {

// lab: begin code
namespace {

constexpr std::int64_t kPartsOfAByte = 1'000'000'000;

/// How long `rate` takes to earn `parts`, rounded up.
Duration timeToEarn(std::int64_t parts, std::int64_t rate) {
    return Duration{(parts + rate - 1) / rate};
}

}  // namespace

ReadThrottle::ReadThrottle(std::int64_t bytesPerSecond, std::int64_t burst)
    : rate_{bytesPerSecond}, most_{burst * kPartsOfAByte}, allowance_{most_} {}

void ReadThrottle::setRate(std::int64_t bytesPerSecond) {
    refill();
    rate_ = bytesPerSecond;
    pauseWhileInDebt();
}

void ReadThrottle::handlerAdded(ChannelHandlerContext& ctx) {
    ctx_ = &ctx;
    refilled_ = ctx.executor().now();
}

void ReadThrottle::channelRead(ChannelHandlerContext& ctx, Message&& message) {
    refill();
    allowance_ -= static_cast<std::int64_t>(message.as<ByteBuf>().readableBytes()) * kPartsOfAByte;
    pauseWhileInDebt();  // first, since the next handler may remove this one
    ctx.fireChannelRead(std::move(message));
}

void ReadThrottle::refill() {
    const TimePoint now = ctx_->executor().now();
    const Duration passed = now - std::exchange(refilled_, now);
    const bool isFull =
        passed >= timeToEarn(most_ - allowance_, rate_);  // the product may overflow
    allowance_ = isFull ? most_ : allowance_ + (passed.count() * rate_);
}

void ReadThrottle::pauseWhileInDebt() {
    if (timer_) {
        timer_->cancel();
    }
    if (allowance_ >= 0) {
        pause_.release();
        return;
    }
    pause_ = ctx_->channel().pauseReading();
    timer_ = ctx_->schedule([this] { pause_.release(); }, timeToEarn(-allowance_, rate_));
}
// lab: end code

}  // namespace eddy::ch06
