// Any bytes, through any frame decoder with any settings. No frame may pass the maximum, every
// error must be a DecoderException, and how the input is split must change nothing.

#include <fuzzer/FuzzedDataProvider.h>

#include "feeding.hpp"

namespace eddy::fuzz {
namespace {

constexpr std::size_t kLongestDelimiter = 3;

using Output = std::vector<std::string>;
using MakeDecoder = std::function<detail::NewHandler()>;

class Sink final : public ChannelHandler {
public:
    Sink(Output& output, std::size_t longest) noexcept : output_{&output}, longest_{longest} {}

    void channelRead(ChannelHandlerContext& /*ctx*/, Message&& message) override {
        require(message.as<ByteBuf>().readableBytes() <= longest_, "a frame passed the maximum");
        output_->push_back("frame " + message.as<ByteBuf>().toString());
    }

    void exceptionCaught(ChannelHandlerContext& /*ctx*/, const std::exception_ptr& cause) override {
        require(holds<TooLongFrameException>(cause) || holds<CorruptedFrameException>(cause),
                describe(cause).c_str());
        output_->push_back(describe(cause));
    }

private:
    Output* output_;
    std::size_t longest_;
};

MakeDecoder pickDecoder(FuzzedDataProvider& input, std::size_t maximum) {
    const bool strip = input.ConsumeBool();
    const bool failFast = input.ConsumeBool();
    if (input.ConsumeBool()) {
        const LengthField field{
            .offset = input.ConsumeIntegralInRange<std::size_t>(0, 4),
            .width = input.PickValueInArray<std::size_t>({1, 2, 3, 4, 8}),
            .adjustment = strip ? input.ConsumeIntegral<std::int8_t>()
                                : input.ConsumeIntegral<std::int32_t>(),
            .strip = input.ConsumeIntegralInRange<std::size_t>(0, 16),
            .order = input.ConsumeBool() ? std::endian::big : std::endian::little,
            .failFast = failFast};
        return [=] { return std::make_shared<LengthFieldBasedFrameDecoder>(maximum, field); };
    }
    if (input.ConsumeBool()) {
        return [=] {
            return std::make_shared<LineBasedFrameDecoder>(maximum, LineOptions{strip, failFast});
        };
    }
    std::vector<std::string> delimiters(input.ConsumeIntegralInRange<std::size_t>(1, 3));
    for (std::string& delimiter : delimiters) {
        delimiter = input.ConsumeRandomLengthString(kLongestDelimiter);
    }
    return [=] {
        return std::make_shared<DelimiterBasedFrameDecoder>(maximum, delimiters,
                                                            DelimiterOptions{strip, failFast});
    };
}

Output decode(detail::NewHandler decoder, std::size_t maximum, std::string_view bytes,
              std::size_t step) {
    Output output;
    EmbeddedChannel channel{std::move(decoder),
                            std::make_shared<Sink>(output, maximum + kLongestDelimiter)};
    feed(channel, bytes, step);
    channel.finish();
    return output;
}

}  // namespace

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    FuzzedDataProvider input{data, size};
    const auto maximum = input.ConsumeIntegralInRange<std::size_t>(1, 64);
    const auto step = input.ConsumeIntegralInRange<std::size_t>(1, 16);
    const MakeDecoder make = pickDecoder(input, maximum);
    const std::string bytes = input.ConsumeRemainingBytesAsString();
    try {
        require(
            decode(make(), maximum, bytes, bytes.size()) == decode(make(), maximum, bytes, step),
            "the output depends on how the input was split");
    } catch (const std::invalid_argument&) {
        return -1;  // the decoder refused these settings, so the input is not worth keeping
    }
    return 0;
}

}  // namespace eddy::fuzz
