#pragma once

#include "lab/core/edition_record.hpp"
#include "lab/core/manifest.hpp"

namespace eddy::lab {

/// Where a workspace came from: its `workspace.toml` and its edition record.
struct Origin {
    /// The lab's folder, such as "chapters/03-spin-rebuild".
    std::string folder;
    /// The `eddy-lab` that made it.
    fs::path tool;
    /// The instructor's folder, which only a workspace of format 1 names.
    fs::path overrides;
    int edition = kFirstEdition;

    int labNumber() const { return std::stoi(fs::path{folder}.filename()); }
};

/// How a file was when it was given, as fingerprints of all of it and of what is outside its
/// fences.
struct Given {
    std::string whole;
    std::string frame;

    static Given of(std::string_view text);
};

/// Where an update to another edition keeps the learner's files as they were.
inline constexpr const char* kKeptFolder = "kept";

/// A learner's folder.
class Workspace {
public:
    /// Throws LabError if `root` is not a workspace that this version can read.
    explicit Workspace(fs::path root);

    /// Makes `root` a workspace that was given `files`. It writes only the record of that.
    static void record(const fs::path& root, const Origin& origin, const Files& files);

    const fs::path& root() const noexcept { return root_; }
    const Origin& origin() const noexcept { return origin_; }
    Lab lab() const;

    /// What is handed in: a lab's task files, or a project's sources.
    std::set<std::string> ownFiles() const;

    /// A file's text, normalized, or nothing if it is not there.
    std::optional<std::string> read(const std::string& file) const;

    std::map<std::string, Given> given() const;

    /// Tells editors how each source is compiled. It names `root`, so a move outdates it.
    void writeCompileCommands() const;

private:
    fs::path root_;
    Origin origin_;
};

}  // namespace eddy::lab
