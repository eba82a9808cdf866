// libuv at its best: one read buffer for all, and a copy only of what uv_try_write leaves.

#include <uv.h>

#include <array>
#include <csignal>
#include <memory>
#include <string>

#include "listener.hpp"

namespace {

struct Write {
    uv_write_t request{};
    std::string bytes;
};

void onRead(uv_stream_t* stream, ssize_t got, const uv_buf_t* buffer);

void lendBuffer(uv_handle_t* /*handle*/, std::size_t /*hint*/, uv_buf_t* buffer) {
    static std::array<char, 65536> shared;
    *buffer = {shared.data(), shared.size()};
}

void close(uv_stream_t* stream) {
    uv_close(reinterpret_cast<uv_handle_t*>(stream),
             [](uv_handle_t* handle) { delete reinterpret_cast<uv_tcp_t*>(handle); });
}

void onWritten(uv_write_t* request, int status) {
    const std::unique_ptr<Write> write{static_cast<Write*>(request->data)};
    if (status < 0) {
        close(request->handle);
    } else {
        uv_read_start(request->handle, lendBuffer, onRead);
    }
}

void writeLater(uv_stream_t* stream, std::string_view bytes) {
    auto* write = new Write{.bytes = std::string{bytes}};
    write->request.data = write;
    const uv_buf_t rest{write->bytes.data(), write->bytes.size()};
    uv_read_stop(stream);
    uv_write(&write->request, stream, &rest, 1, onWritten);
}

void onRead(uv_stream_t* stream, ssize_t got, const uv_buf_t* buffer) {
    if (got <= 0) {
        if (got < 0) {
            close(stream);
        }
        return;
    }
    const uv_buf_t bytes{buffer->base, static_cast<std::size_t>(got)};
    const int sent = uv_try_write(stream, &bytes, 1);
    if (sent < 0 && sent != UV_EAGAIN) {
        close(stream);
    } else if (sent < got) {
        const std::size_t done = sent < 0 ? 0 : static_cast<std::size_t>(sent);
        writeLater(stream, {bytes.base + done, bytes.len - done});
    }
}

void onConnection(uv_stream_t* listener, int status) {
    if (status == 0) {
        auto* socket = new uv_tcp_t;
        auto* stream = reinterpret_cast<uv_stream_t*>(socket);
        uv_tcp_init(listener->loop, socket);
        uv_accept(listener, stream);
        uv_read_start(stream, lendBuffer, onRead);
    }
}

}  // namespace

int main() {
    std::signal(SIGPIPE, SIG_IGN);
    uv_tcp_t listener{};
    uv_tcp_init(uv_default_loop(), &listener);
    uv_tcp_open(&listener, eddy::bench::openListener());
    uv_listen(reinterpret_cast<uv_stream_t*>(&listener), SOMAXCONN, onConnection);
    return uv_run(uv_default_loop(), UV_RUN_DEFAULT);
}
