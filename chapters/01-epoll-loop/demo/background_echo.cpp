#include "background_echo.hpp"

#include <sys/eventfd.h>

#include <eddy/detail/thread.hpp>

#include "echo_server.hpp"
#include "support/peer.hpp"
#include "support/resources.hpp"

namespace eddy::ch01 {

BackgroundEcho::BackgroundEcho()
    : stopSignal_{detail::FileDescriptor::from("eventfd", ::eventfd(0, EFD_CLOEXEC))},
      address_{startEchoServer(loop_.selector(), support::loopback())} {
    loop_.stopWhenReadable(stopSignal_.number());
    thread_ = std::async(std::launch::async, [this] {
        detail::setThreadName("server");
        loop_.run();
        return support::threadCpuTime();
    });
}

BackgroundEcho::~BackgroundEcho() {
    ::eventfd_write(stopSignal_.number(), 1);
}

Duration BackgroundEcho::stop() {
    ::eventfd_write(stopSignal_.number(), 1);
    return thread_.get();
}

}  // namespace eddy::ch01
