#pragma once

#include <cstdint>
#include <string>

#include <eddy/detail/socket.hpp>

namespace eddy::ch01 {

/// The echo protocol on a socket that never blocks. What a blocking server would keep on its
/// stack between a read and the end of the write has to be kept here.
class Echo {
public:
    /// What the connection must wait for next.
    enum class Next : std::uint8_t { Read, Write, Close };

    Next onReadable(detail::Socket& socket);
    Next onWritable(detail::Socket& socket);

private:
    Next send(detail::Socket& socket, std::string_view bytes);

    std::string unsent_;
};

}  // namespace eddy::ch01
