#include "bulk.hpp"

#include <poll.h>

#include <algorithm>
#include <array>
#include <fstream>

#include "kernel_queues.hpp"

namespace eddy::judge {
namespace {

constexpr std::size_t kPiece = 64 * kKiB;

/// The size to which the kernel lets a socket's buffer grow. It is the last of three numbers.
std::size_t largestBuffer(const std::string& setting) {
    std::ifstream numbers{"/proc/sys/net/ipv4/" + setting};
    std::size_t size = 0;
    return numbers >> size >> size >> size ? size : 32 * kMiB;
}

/// A server that is only slow is still running, so a full socket alone proves nothing.
bool isStalled(const Talk& sender) {
    const auto hasRoom = [&] {
        return support::waitFor(sender.fd(), POLLOUT, std::chrono::milliseconds{150});
    };
    bool room = false;
    sender.server().comesTo(
        [&] {
            room = hasRoom();
            return room || sender.server().isAsleep();
        },
        std::chrono::seconds{2});
    return !room && !hasRoom();
}

/// `from` gives the stream's next bytes, from any position.
std::size_t floodWith(Talk& sender, const std::function<std::string(std::size_t)>& from) {
    Server& server = sender.server();
    server.note(sender.name() + " sends without a pause, starting with " + shown(from(0)));
    const std::size_t most = mostInFlight();
    std::size_t sent = 0;
    while (!isStalled(sender)) {
        sent += sender.sendSome(from(sent));
        if (sent > most) {
            server.fail(
                "the server stops reading from " + sender.name() + " before it holds 16 MiB",
                "it took " + std::to_string(sent / kMiB) +
                    " MiB, counting what the kernel may hold, and did not stop");
        }
    }
    server.note("the server stops taking them, after " + std::to_string(sent) + " bytes");
    return sent;
}

bool awaitEither(const Talk& sender, const Talk& receiver) {
    std::array<pollfd, 2> ends{
        {{.fd = sender.fd(), .events = POLLOUT}, {.fd = receiver.fd(), .events = POLLIN}}};
    return ::poll(ends.data(), ends.size(), std::chrono::milliseconds{kLongestWait}.count()) > 0;
}

}  // namespace

std::size_t mostInFlight() {
    // The sender's buffer, the server's two, and that of a receiver which has not begun to read.
    return (16 * kMiB) + (2 * largestBuffer("tcp_wmem")) + largestBuffer("tcp_rmem") + kMiB;
}

std::size_t flood(Talk& sender, std::string_view unit) {
    std::string units;
    while (units.size() < kPiece) {
        units += unit;
    }
    return floodWith(sender, [&](std::size_t sent) { return units.substr(sent % unit.size()); });
}

std::size_t flood(Talk& sender) {
    return floodWith(sender, [](std::size_t sent) { return pattern(kPiece, sent); });
}

std::size_t overfill(Talk& sender, Talk& receiver) {
    if (!bytesOnTheirWayTo(receiver.socket())) {
        return flood(sender);
    }
    Server& server = sender.server();
    server.note(sender.name() + " sends until the kernel has no room for " + receiver.name());
    const std::size_t most = mostInFlight();
    std::size_t sent = 0;
    const auto isPassedOn = [&] { return bytesOnTheirWayTo(receiver.socket()) >= sent; };
    do {
        sent += sender.sendSome(pattern(kPiece / 4, sent));
        server.comesTo([&] { return isPassedOn() || server.isAsleep(); }, std::chrono::seconds{1});
    } while (sent < most && server.comesTo(isPassedOn, std::chrono::milliseconds{100}));
    server.note("the server holds the last of those " + std::to_string(sent) + " bytes");
    return sent;
}

void expectPattern(Talk& receiver, std::size_t size) {
    for (std::size_t received = 0; received < size; received += kPiece) {
        receiver.expectPart(pattern(std::min(kPiece, size - received), received), received, size);
    }
}

void expectRepeats(Talk& receiver, std::string_view unit, std::size_t count) {
    for (std::size_t i = 0; i < count; ++i) {
        receiver.expectPart(unit, i * unit.size(), count * unit.size());
    }
}

void stream(Talk& sender, Talk& receiver, std::size_t size) {
    sender.server().note(sender.name() + " sends " + std::to_string(size) + " bytes, while " +
                         receiver.name() + " reads");
    for (std::size_t sent = 0, received = 0; received < size;) {
        const bool isStuck = sent == size || !awaitEither(sender, receiver);
        sent += sender.sendSome(pattern(std::min(kPiece, size - sent), sent));
        const std::size_t arrived = receiver.peek(size - received).size();
        const std::size_t due = arrived == 0 && (isStuck || receiver.hasEnded()) ? 1 : arrived;
        receiver.expectPart(pattern(due, received), received, size);
        received += due;
    }
}

}  // namespace eddy::judge
