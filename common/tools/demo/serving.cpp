#include "demo/serving.hpp"

#include <poll.h>
#include <sys/signalfd.h>

#include <cstdio>

#include <eddy/stop_signal.hpp>

#include "support/peer.hpp"

namespace eddy::demo {

Serving::Serving(const SocketAddress& address) : address_{address} {
    const StopSignal stop;
    signals_ =
        detail::FileDescriptor::from("signalfd", ::signalfd(-1, &stop.signals(), SFD_CLOEXEC));
}

void Serving::announce(const SocketAddress& bound) {
    std::printf("listening on %s\n", bound.toString().c_str());
    std::fflush(stdout);
}

void Serving::runUntilStopped(const SocketAddress& bound) const {
    announce(bound);
    awaitStop();
}

void Serving::awaitStop() const {
    while (!support::waitFor(stopSignal(), POLLIN, std::chrono::hours{24})) {
    }
}

}  // namespace eddy::demo
