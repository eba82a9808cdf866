#include <eddy/detail/transport.hpp>
#include <eddy/read_pause.hpp>

namespace eddy {

ReadPause& ReadPause::operator=(ReadPause&& other) noexcept {
    if (this != &other) {
        release();
        transport_ = std::move(other.transport_);
    }
    return *this;
}

void ReadPause::release() noexcept {
    const std::shared_ptr<detail::Transport> transport = std::exchange(transport_, {}).lock();
    if (!transport) {
        return;
    }
    if (transport->inEventLoop()) {
        transport->resumeReading();
    } else {
        transport->invokeLater([raw = transport.get()] { raw->resumeReading(); });
    }
}

}  // namespace eddy
