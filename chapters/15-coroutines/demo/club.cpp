#include "club.hpp"

#include <eddy/line_based_frame_decoder.hpp>
#include <eddy/string_codec.hpp>

namespace eddy::ch15 {

Future<bool> Directory::check(EventLoop& loop, const std::string& name,
                              const std::string& password) {
    const Promise<bool> answer{loop};
    answer.setCancellable(lookUps_ == LookUps::CanBeWithdrawn);
    const bool isRight = password == std::string{name.rbegin(), name.rend()};
    const Future<void> timer =
        loop.schedule([answer, isRight] { answer.trySuccess(isRight); }, delay_);
    ++pending_;
    answer.future().addListener([this, timer](const Future<bool>& ended) {
        timer.cancel();
        --pending_;
        answered_ += ended.isSuccess() ? 1U : 0U;
    });
    return answer.future();
}

void addLineCodec(Channel& channel) {
    constexpr std::size_t kLongestLine = 1024;
    channel.pipeline()
        .addLast<StringEncoder>()
        .addLast<LineBasedFrameDecoder>(kLongestLine)
        .addLast<StringDecoder>();
}

}  // namespace eddy::ch15
