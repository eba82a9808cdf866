#include <eddy/detail/nio_byte_unsafe.hpp>
#include <eddy/detail/option_target.hpp>
#include <eddy/read_options.hpp>

namespace eddy::option {
namespace {

detail::NioByteUnsafe& readerOf(Channel& channel) {
    return detail::optionTarget<detail::NioByteUnsafe>(channel.unsafe().reader);
}

}  // namespace

constinit const ChannelOption<bool> kAllowHalfClosure{
    "kAllowHalfClosure",
    [](Channel& channel, const bool& allow) { readerOf(channel).setAllowHalfClosure(allow); },
    [](Channel& channel) { return readerOf(channel).allowsHalfClosure(); }};

constinit const ChannelOption<RecvByteBufAllocator> kRcvBufAllocator{
    "kRcvBufAllocator",
    [](Channel& channel, const RecvByteBufAllocator& sizes) { readerOf(channel).setSizes(sizes); },
    [](Channel& channel) { return readerOf(channel).sizes(); }};

}  // namespace eddy::option
