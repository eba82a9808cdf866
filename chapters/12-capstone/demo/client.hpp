#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "transaction.hpp"

namespace eddy::ch12 {

/// What the server remembers of one connection.
struct Client {
    std::uint64_t id = 0;
    std::string name;
    std::optional<Transaction> transaction;  // from MULTI until EXEC or DISCARD
    bool quitting = false;
};

}  // namespace eddy::ch12
