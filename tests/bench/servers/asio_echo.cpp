// Asio as it is usually written: callbacks, one thread, and a read buffer for each connection.

#include <array>
#include <asio.hpp>
#include <memory>

#include "listener.hpp"

namespace {

using asio::ip::tcp;

struct Connection {
    explicit Connection(tcp::socket accepted) : socket{std::move(accepted)} {}

    tcp::socket socket;
    std::array<char, 65536> buffer;  // not zeroed, so only the pages that are used are resident
};

void read(std::unique_ptr<Connection> owner);

void write(std::unique_ptr<Connection> owner, std::size_t size) {
    Connection& connection = *owner;
    asio::async_write(connection.socket, asio::buffer(connection.buffer, size),
                      [owner = std::move(owner)](std::error_code error, std::size_t) mutable {
                          if (!error) {
                              read(std::move(owner));
                          }
                      });
}

void read(std::unique_ptr<Connection> owner) {
    Connection& connection = *owner;
    connection.socket.async_read_some(
        asio::buffer(connection.buffer),
        [owner = std::move(owner)](std::error_code error, std::size_t size) mutable {
            if (!error) {
                write(std::move(owner), size);
            }
        });
}

void accept(tcp::acceptor& acceptor) {
    acceptor.async_accept([&acceptor](std::error_code error, tcp::socket socket) {
        if (!error) {
            read(std::make_unique<Connection>(std::move(socket)));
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
