#pragma once

#include <map>
#include <memory>
#include <string>

#include "demo_server.hpp"

namespace eddy::ch12 {

/// A running server with a boss and workers of its own, on any transport.
class AnyServer {
public:
    virtual ~AnyServer() = default;

    virtual Channel& listener() const noexcept = 0;
    SocketAddress address() const { return listener().localAddress(); }

    /// The first worker.
    virtual EventLoop& worker() = 0;
};

/// A transport is two types.
template <typename Group, typename ServerKind>
class ServerOn final : public AnyServer {
public:
    ServerOn(const ChannelInitializer::Function& initChild, std::size_t workers,
             const SocketAddress& address)
        : server_{initChild, workers, address} {}

    static std::unique_ptr<AnyServer> start(const ChannelInitializer::Function& initChild,
                                            std::size_t workers, const SocketAddress& address) {
        return std::make_unique<ServerOn>(initChild, workers, address);
    }

    Channel& listener() const noexcept override { return server_.listener(); }
    EventLoop& worker() override { return server_.worker(); }

private:
    ch05::DemoServer<ServerKind, Group> server_;
};

using StartServer = std::unique_ptr<AnyServer> (*)(const ChannelInitializer::Function& initChild,
                                                   std::size_t workers,
                                                   const SocketAddress& address);

/// What `--transport` can choose, by name. This chapter has "epoll". A later one may add to it
/// before `main` starts.
std::map<std::string, StartServer>& transports();

}  // namespace eddy::ch12
