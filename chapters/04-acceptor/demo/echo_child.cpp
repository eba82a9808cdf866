#include "echo_child.hpp"

namespace eddy::ch04 {

using Next = ch01::Echo::Next;

EchoChild::EchoChild(detail::AcceptedSocket accepted, Narrator narrate)
    : NioTransport{*this, std::move(accepted)}, narrate_{std::move(narrate)} {}

void EchoChild::onActive() {
    narrate_("doBeginRead: the child asks for bytes");
    beginRead();
}

void EchoChild::onReadable() {
    narrate_("the child reads");
    waitFor(echo_.onReadable(socket()));
}

void EchoChild::waitFor(Next next) {
    if (next == Next::Close) {
        close();
        return;
    }
    setWriteInterest(next == Next::Write);
    untilSent_ = next == Next::Write ? pauseReading() : ReadPause{};
}

}  // namespace eddy::ch04
