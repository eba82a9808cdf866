// A program that is linked with this file has `--transport uring`.

#include <eddy/uring.hpp>

#include "transports.hpp"

namespace eddy::ch16 {
namespace {

[[gnu::constructor]] void offerTransport() {
    ch12::transports()["uring"] =
        &ch12::ServerOn<IoUringEventLoopGroup, IoUringServerSocketChannel>::start;
}

}  // namespace
}  // namespace eddy::ch16
