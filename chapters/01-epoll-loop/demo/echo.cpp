#include "echo.hpp"

#include <array>
#include <utility>

namespace eddy::ch01 {

Echo::Next Echo::onReadable(detail::Socket& socket) {
    std::array<char, 65536> buffer;
    try {
        const detail::ReadResult result = socket.read(buffer);
        return result.endOfStream ? Next::Close : send(socket, {buffer.data(), result.bytes});
    } catch (const std::system_error&) {
        return Next::Close;  // a reset is the client's business, not the server's
    }
}

Echo::Next Echo::onWritable(detail::Socket& socket) {
    try {
        return send(socket, std::exchange(unsent_, {}));
    } catch (const std::system_error&) {
        return Next::Close;
    }
}

Echo::Next Echo::send(detail::Socket& socket, std::string_view bytes) {
    unsent_ = bytes.substr(socket.write(bytes));
    // Read no more until the rest has gone, or a client that never reads would fill our memory.
    return unsent_.empty() ? Next::Read : Next::Write;
}

}  // namespace eddy::ch01
