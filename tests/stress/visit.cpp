#include "visit.hpp"

#include <poll.h>

namespace eddy::testing {
namespace {

Socket connect(const SocketAddress& own, const SocketAddress& server, Dice& dice) {
    Socket socket = Socket::open(AF_INET);
    if (dice.oneIn(2)) {
        socket.set(kSoRcvBuf, 4096);
    }
    socket.bind(own);
    if (const std::error_code error = socket.startConnect(server)) {
        throw std::system_error{error};
    }
    return socket;
}

void readSome(Visit& visit, Socket& socket) {
    std::array<char, 16384> buffer{};
    const ReadResult result = socket.read(buffer);
    visit.received.writeBytes({buffer.data(), result.bytes});
    visit.sawEnd = result.endOfStream;
}

void converse(Visit& visit, Socket& socket, Dice& dice) {
    for (std::size_t steps = dice.below(40); steps > 0 && !visit.sawEnd; --steps) {
        const std::size_t choice = dice.below(8);
        if (choice < 4) {
            visit.sent +=
                socket.write(pattern(1 + dice.below(choice == 0 ? 60'000 : 300), visit.sent));
        } else if (choice < 7) {
            readSome(visit, socket);
        } else {
            waitFor(socket.fd(), 0, 1ms);  // a stall
        }
    }
}

void readToEnd(Visit& visit, Socket& socket) {
    socket.shutdownOutput();
    while (!visit.sawEnd) {
        if (!waitFor(socket.fd(), POLLIN)) {
            throw std::runtime_error{"the server never ended a connection"};
        }
        readSome(visit, socket);
    }
}

}  // namespace

Visit Visit::pay(Books& books, const SocketAddress& own, const SocketAddress& server, Dice& dice) {
    Visit visit{.account = books.accountOf(own)};
    try {
        Socket socket = connect(own, server, dice);
        converse(visit, socket, dice);
        if (dice.oneIn(4)) {
            const linger reset{.l_onoff = 1, .l_linger = 0};
            ::setsockopt(socket.fd(), SOL_SOCKET, SO_LINGER, &reset, sizeof reset);
        } else if (!dice.oneIn(4)) {
            readToEnd(visit, socket);
            visit.owedAll = !books.stopping && !visit.account->cut;
        }
    } catch (const std::system_error&) {
        books.require(books.stopping || visit.account->cut, "a client was reset for no reason");
    }
    return visit;
}

void Visit::audit(Books& books) const {
    std::array<std::size_t, kSources> whole{};
    std::size_t inWholeRecords = 0;
    for (ByteBuf rest = received.copy(); rest.readableBytes() >= kRecordHeader;) {
        std::size_t& offset = whole.at(rest.readInt<std::uint8_t>());
        const std::size_t size = rest.readInt<std::uint32_t>();
        const std::string_view bytes = rest.view().substr(0, size);
        books.require(bytes == pattern(bytes.size(), offset),
                      "a client got bytes that were lost, repeated or out of order");
        offset += bytes.size() == size ? size : 0;
        inWholeRecords += bytes.size() == size ? kRecordHeader + size : 0;
        rest.skipBytes(bytes.size());
    }
    for (std::size_t source = 0; source < kSources; ++source) {
        books.require(whole[source] <= account->sent[source], "a write that failed arrived whole");
        books.require(!sawEnd || whole[source] == account->sent[source],
                      "a write that succeeded never arrived");
    }
    if (sawEnd && !account->outputCut) {
        books.require(inWholeRecords == received.readableBytes(), "a clean end came in mid-record");
    }
    books.require(account->read <= sent, "the server read more than was sent");
    books.require(!owedAll || whole[0] == sent, "an undisturbed client's echo was cut short");
}

}  // namespace eddy::testing
