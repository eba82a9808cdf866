#pragma once

#include "lab/core/text.hpp"

namespace eddy::lab {

/// The edition of whatever has no record, since the first release kept none.
inline constexpr int kFirstEdition = 1;

/// Says what a workspace is for. `make submit` puts it in the hand-in.
struct EditionRecord {
    static constexpr const char* kFile = "eddy-edition.json";

    int edition = kFirstEdition;
    int lab = 0;

    /// Throws LabError, naming `file`, if `text` is damaged or of a newer format.
    static EditionRecord parse(const std::string& file, const std::string& text);
    std::string text() const;
};

}  // namespace eddy::lab
