#pragma once

#include <string>

#include <eddy/byte_to_message_decoder.hpp>
#include <eddy/file_region.hpp>

#include "support/journal.hpp"

namespace eddy::ch13 {

/// A first try at a web server, which works with any browser. It notes the first line of each
/// request in `seen`, and answers /large with `file`.
class NaiveHttp final : public ByteToMessageDecoder {
public:
    NaiveHttp(FileRegion file, support::Journal& seen) : file_{std::move(file)}, seen_{&seen} {}

private:
    void decode(ChannelHandlerContext& ctx, ByteBuf& in, std::vector<Message>& out) override;

    FileRegion file_;
    support::Journal* seen_;
};

}  // namespace eddy::ch13
