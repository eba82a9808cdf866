#pragma once

#include "lab/core/manifest.hpp"

namespace eddy::lab {

/// The files under `folder`, each named by `prefix` and its path from there. None if there is no
/// such folder.
Files readTree(const fs::path& folder, const std::string& prefix);

/// The course's own files, with an instructor's changes laid over them.
class Course {
public:
    /// The course that was built or installed with the `eddy-lab` at `tool`.
    /// `overrides` is an instructor's folder, or empty.
    Course(fs::path tool, const fs::path& overrides);

    const fs::path& tool() const noexcept { return tool_; }
    const fs::path& root() const noexcept { return root_; }
    const fs::path& overrides() const noexcept { return overrides_; }
    fs::path coach() const { return prefix_ / "libexec/eddy-coach"; }
    /// The headers that a workspace takes with it.
    fs::path packages() const { return prefix_ / "share/eddy/packages"; }

    /// Reads "3", "03" or "03-spin-rebuild". Throws LabError, naming the labs that there are.
    int labNumber(const std::string& name) const;
    bool hasLab(int number) const { return folders_.contains(number); }

    /// Throws LabError if the manifest has a mistake, or does not agree with the source.
    Lab lab(int number) const;

    /// A chapter's files, by their paths in a workspace.
    Files chapter(int number) const;
    Files hiddenTests(int number) const;
    /// The instructor's folder for one lab, which may not exist.
    fs::path overridesOf(int number) const;

private:
    std::string folderName(int number) const;

    fs::path tool_;
    fs::path prefix_;
    fs::path root_;
    fs::path overrides_;
    std::map<int, fs::path> folders_;
};

}  // namespace eddy::lab
