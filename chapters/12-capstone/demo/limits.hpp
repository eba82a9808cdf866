#pragma once

#include <cstddef>

// What one client may ask of the server. An error that a limit causes states the limit.
namespace eddy::ch12 {

/// One word of a request, and so one key or value.
inline constexpr std::size_t kMaxWordBytes = std::size_t{16} << 20U;

/// All the words of one request, and all the values of one reply.
inline constexpr std::size_t kMaxRequestBytes = std::size_t{32} << 20U;
inline constexpr std::size_t kMaxReplyBytes = kMaxRequestBytes;

inline constexpr std::size_t kMaxWords = std::size_t{1} << 20U;

/// A request that is a plain line, without its LF.
inline constexpr std::size_t kMaxInlineBytes = std::size_t{64} << 10U;

/// The commands of one transaction, and their arguments, at four bytes a word besides its text.
inline constexpr std::size_t kMaxQueuedCommands = std::size_t{1} << 18U;
inline constexpr std::size_t kMaxQueuedBytes = kMaxRequestBytes;

/// The replies that may wait for a client before its next request must wait too.
inline constexpr std::size_t kMaxUnsentBytes = std::size_t{24} << 20U;

}  // namespace eddy::ch12
