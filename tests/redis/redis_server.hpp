#pragma once

#include "../end-to-end/server.hpp"
#include "process/files.hpp"

namespace eddy::testing {

/// Where `make test-redis` puts the newest redis-server, redis-cli and redis-py.
inline const std::string kNewest = EDDY_BINARY_DIR "/conda-redis/bin/";

/// The real redis-server, on a free loopback port, with nothing kept on disk.
class RedisServer {
public:
    explicit RedisServer(const std::string& program)
        : process_{{.words = {program, "--bind", "127.0.0.1", "--port",
                              std::to_string(address().port()), "--save", ""},
                    .directory = folder_.path(),
                    .mergeErrors = true}} {
        waitUntil("redis-server was ready", [this] {
            const std::string output = process_.output();
            if (process_.wait(0s)) {
                throw std::runtime_error{"is redis-server installed? It said: " + output};
            }
            return contains(output, "eady to accept");
        });
    }

    SocketAddress address() const { return reserved_.localAddress(); }

private:
    /// Redis cannot pick a port. It can share one with a socket that is bound and not listening,
    /// and that keeps the kernel from giving the port to anyone else meanwhile.
    static Socket reservePort() {
        Socket socket = Socket::open(AF_INET);
        socket.set(kSoReuseAddr, 1);
        socket.bind(loopback());
        return socket;
    }

    TemporaryFolder folder_;
    Socket reserved_ = reservePort();
    Process process_;
};

}  // namespace eddy::testing
