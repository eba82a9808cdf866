#pragma once

#include <eddy/clock.hpp>

#include "lab/core/text.hpp"

namespace eddy::lab {

struct Confinement {
    Duration time{};
    /// For all its processes together, in MiB.
    std::size_t memory = 0;
    /// For its output and for each file that it writes, in MiB.
    std::size_t fileSize = 0;
    /// Whether the code is someone else's. It then gets a cap on processes, a bare environment
    /// and, if we are root, a user of its own. Where `hasSandbox()`, it runs in that too.
    bool stranger = false;
    /// What a stranger may read in the sandbox, besides the system and its own folder.
    std::vector<fs::path> readable;
};

struct Ending {
    int status = 0;
    /// Which limit it passed, such as "it ran for more than 40 s". Empty if none.
    std::string excess;
    /// Standard output and standard error.
    std::string output;
    Duration took{};
    /// Whether the limit that it passed was that on time.
    bool ranOut = false;

    bool succeeded() const noexcept { return status == 0 && excess.empty(); }
};

/// Whether bubblewrap is here, and may make its namespaces. The first call tries it.
bool hasSandbox();

/// Runs a program in `folder`, which a stranger is given as its own. Afterwards it ends every
/// descendant of this process, so the caller must have no other children.
Ending runConfined(const std::vector<std::string>& words, const fs::path& folder,
                   const Confinement& limits);

}  // namespace eddy::lab
