#pragma once

#include <string>
#include <vector>

#include "lab/core/text.hpp"

namespace eddy::lab {

/// The words that run a command under bubblewrap. It then has a network of its own, with only
/// loopback, and sees the system's programs, `readable` and `folder`. It can write only there.
std::vector<std::string> sandboxWords(const fs::path& folder,
                                      const std::vector<fs::path>& readable);

}  // namespace eddy::lab
