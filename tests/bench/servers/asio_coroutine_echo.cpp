// Asio with coroutines: one thread, and a read buffer in each connection's frame.

// Debian 12's Asio does not know that Clang has the standard's coroutines.
#define ASIO_HAS_CO_AWAIT 1
#define ASIO_HAS_STD_COROUTINE 1

#include <array>
#include <asio.hpp>

#include "listener.hpp"

namespace {

using asio::use_awaitable;
using asio::ip::tcp;

/// The end of the stream throws, as any error does, and that ends the coroutine.
asio::awaitable<void> echo(tcp::socket socket) {
    std::array<char, 65536> buffer;  // not zeroed, so only the pages that are used are resident
    while (true) {
        const std::size_t size =
            co_await socket.async_read_some(asio::buffer(buffer), use_awaitable);
        co_await asio::async_write(socket, asio::buffer(buffer, size), use_awaitable);
    }
}

void accept(tcp::acceptor& acceptor) {
    acceptor.async_accept([&acceptor](std::error_code error, tcp::socket socket) {
        if (!error) {
            asio::co_spawn(acceptor.get_executor(), echo(std::move(socket)), asio::detached);
        }
        accept(acceptor);
    });
}

}  // namespace

int main() {
    asio::io_context context{1};
    tcp::acceptor acceptor{context, tcp::v4(), eddy::bench::openListener()};
    accept(acceptor);
    context.run();
}
