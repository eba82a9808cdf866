#pragma once

#include "books.hpp"

namespace eddy::testing {

/// One client's connection, as the client saw it.
struct Visit {
    /// Connects from `own`, and then sends, reads and stalls at random. It ends with a reset, a
    /// close, or a half-close after which it reads to the end.
    static Visit pay(Books& books, const SocketAddress& own, const SocketAddress& server,
                     Dice& dice);

    /// Compares this with the server's account. The server must have stopped.
    void audit(Books& books) const;

    std::shared_ptr<Account> account;
    std::size_t sent = 0;
    ByteBuf received;
    /// Whether it read up to an orderly end of stream, and so got all that the kernel ever took.
    bool sawEnd = false;
    /// Whether it was also the first to end, and so is owed its whole echo.
    bool owedAll = false;
};

}  // namespace eddy::testing
