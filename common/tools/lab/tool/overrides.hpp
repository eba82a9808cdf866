#pragma once

#include <optional>

#include "lab/core/text.hpp"

namespace eddy::lab {

/// An instructor's folder. Its changes to edition N are in `edition-N/`, a folder for each lab.
/// Labs' folders at its top are for edition 1, as the first release had them.
class Overrides {
public:
    /// Where a workspace has the part of them that students may see.
    static constexpr const char* kHandedOut = ".eddy/handed-out";
    static constexpr const char* kReachedFile = ".reached";

    /// `root` may be a workspace, for the changes that it carries. An empty one means no changes.
    /// Throws LabError if it names an edition after `current`.
    Overrides(const fs::path& root, int current);

    static std::string folderName(int edition) { return "edition-" + std::to_string(edition); }

    const fs::path& root() const noexcept { return root_; }
    /// For changes that a workspace carried, the last lab that the instructor has handed out.
    std::optional<int> reached() const noexcept { return reached_; }

    /// By edition.
    const std::map<int, fs::path>& folders() const noexcept { return folders_; }

    /// The changes to one lab of one edition. The folder may not exist.
    fs::path of(int edition, int lab) const;

    /// Throws LabError if an entry for `edition` is not one of `labs`, or is misnamed inside.
    void requireKnown(int edition, const std::vector<int>& labs) const;

    /// False if `lab` is changed, but only in other editions. To use `edition` would then drop the
    /// instructor's points and hidden tests.
    bool allow(int edition, int lab) const;
    /// Why `edition` is not allowed, and what to do.
    std::string objectionTo(int edition) const;

private:
    fs::path root_;
    std::optional<int> reached_;
    std::map<int, fs::path> folders_;
};

}  // namespace eddy::lab
