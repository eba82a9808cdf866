#pragma once

#include <optional>
#include <set>

#include "lab/core/text.hpp"

namespace eddy::lab {

/// A copy of a kit, in which a source can be tried before it goes into a learner's workspace.
class Trial {
public:
    explicit Trial(Files kit) : kit_{std::move(kit)} {}

    /// Whether `text` compiles in place of the file at `path`. Throws LabError if the kit's own
    /// file does not either, since the fault is then the machine's.
    bool compiles(const std::string& path, const std::string& text);

private:
    /// The compiler's complaint, if it has one.
    std::optional<std::string> errorsIn(const std::string& path, const std::string& text) const;

    Files kit_;
    support::TemporaryFolder folder_;
    std::set<std::string> provedSound_;
};

}  // namespace eddy::lab
