#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <string>

#include <eddy/channel.hpp>
#include <eddy/detail/local_address.hpp>
#include <eddy/detail/resolver.hpp>

namespace eddy::detail {

/// Sees one `Bootstrap::connect` through: the look-up, each address in turn, and the time-out.
/// It keeps itself alive until its promise is complete. The channel's loop only.
class Connector : public std::enable_shared_from_this<Connector> {
public:
    /// `local` is where to connect from, or no address.
    Connector(const ChannelPromise& connected, const SocketAddress& local);

    void connectTo(const SocketAddress& address);
    void connectTo(const std::string& host, std::uint16_t port);

private:
    // lab: begin state
    /// Runs `step`, unless the promise is complete. If it throws, that fails the promise.
    template <typename Step>
    void proceed(Step step);

    void begin();
    void tryAddresses(Addresses addresses);
    void tryNextAddress();
    void onAttemptEnded(const ChannelFuture& attempt);
    void failAt(TimePoint deadline, const Promise<void>& promise, std::string what);
    void finish(const Future<void>& result);

    const ChannelPromise connected_;
    const std::shared_ptr<Channel> channel_;
    const SocketAddress local_;
    TimePoint deadline_ = kNever;
    Addresses addresses_;
    std::size_t tried_ = 0;
    std::optional<Future<Addresses>> lookUp_;
    std::optional<Future<void>> timer_;
    // lab: end state
};

}  // namespace eddy::detail
