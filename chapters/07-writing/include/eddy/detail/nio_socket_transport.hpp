#pragma once

#include <eddy/detail/nio_byte_unsafe.hpp>
#include <eddy/detail/nio_socket_writer.hpp>

namespace eddy::detail {

/// The whole transport of a connection: chapter 06's reading, with this chapter's writer.
class NioSocketTransport : public NioByteUnsafe {
public:
    using NioByteUnsafe::NioByteUnsafe;

    Writer& writer() noexcept final { return writer_; }

    void serve(OptionRequest& request) override {
        writer_.serve(request);
        NioByteUnsafe::serve(request);
    }

private:
    void onWritable() final { writer_.sendFlushed(); }

    NioSocketWriter writer_{*this};
};

}  // namespace eddy::detail
