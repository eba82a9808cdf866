#include <eddy/detail/nio_socket_writer.hpp>
#include <eddy/detail/option_target.hpp>
#include <eddy/write_options.hpp>

namespace eddy::option {
namespace {

detail::NioSocketWriter& writerOf(Channel& channel) {
    return detail::optionTarget<detail::NioSocketWriter>(channel.unsafe().writer);
}

}  // namespace

constinit const ChannelOption<WriteBufferWaterMark> kWriteBufferWaterMark{
    "kWriteBufferWaterMark",
    [](Channel& channel, const WriteBufferWaterMark& marks) {
        writerOf(channel).pending().setMarks(marks);
    },
    [](Channel& channel) { return writerOf(channel).pending().marks(); }};

constinit const ChannelOption<int> kWriteSpinCount{
    "kWriteSpinCount",
    [](Channel& channel, const int& spins) { writerOf(channel).setSpinCount(spins); },
    [](Channel& channel) { return writerOf(channel).spinCount(); }};

}  // namespace eddy::option
