#pragma once

#include "support/peer.hpp"
#include "support/resources.hpp"
#include "talk.hpp"

// Streams that are longer than any buffer on their way.
namespace eddy::judge {

using support::kKiB;
using support::kMiB;
using support::pattern;

/// The most bytes that can be on their way through a server which holds 16 MiB of them. The rest
/// are in the kernel, whose limits differ from one machine to the next.
std::size_t mostInFlight();

/// Sends `unit` over and over and reads nothing, until the server stops taking it, as it must.
/// Returns the number of bytes sent, which may end in the middle of a unit.
std::size_t flood(Talk& sender, std::string_view unit);

/// The same, with the bytes of `pattern`.
std::size_t flood(Talk& sender);

/// Sends `pattern` only until the server holds a little of it, for which `receiver` has no room.
/// The server will then still read an end of stream. After a flood it would read that only once it
/// had sent nearly all. Returns the number of bytes sent.
std::size_t overfill(Talk& sender, Talk& receiver);

/// `size` bytes of `pattern` must come.
void expectPattern(Talk& receiver, std::size_t size);

/// `unit` must come `count` times over.
void expectRepeats(Talk& receiver, std::string_view unit, std::size_t count);

/// One sends `size` bytes of `pattern` while the other, which may be the same, must receive them.
void stream(Talk& sender, Talk& receiver, std::size_t size);

}  // namespace eddy::judge
