#pragma once

#include <eddy/conversation.hpp>

#include "club.hpp"

namespace eddy::ch15 {

/// The login as a coroutine. It ends when the client leaves, or throws TimeoutException.
Coroutine<> logIn(Conversation& client, Club& club);

}  // namespace eddy::ch15
