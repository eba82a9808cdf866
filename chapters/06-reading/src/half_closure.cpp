#include <eddy/detail/half_closure.hpp>

namespace eddy::detail {

// lab: begin ending
void HalfClosure::closeOnRead(Transport& transport) {
    const bool isNews = !std::exchange(inputShutdown_, true);
    if (!allowed_ || !transport.isOpen()) {
        transport.close();
    } else if (isNews) {
        transport.owner().onEvent(ChannelInputShutdownEvent{});
    } else {
        // A socket at the end of its stream is readable for ever, so we must stop asking.
        transport.pauseForGood();
        transport.owner().onEvent(ChannelInputShutdownReadComplete{});
    }
}
// lab: end ending

}  // namespace eddy::detail
