#pragma once

#include <memory>

#include "lab/core/edition_record.hpp"
#include "lab/core/manifest.hpp"
#include "lab/tool/overrides.hpp"

namespace eddy::lab {

/// The files under `folder`, each named by `prefix` and its path from there. None if there is no
/// such folder. Text is normalized, and other files are left as they are.
Files readTree(const fs::path& folder, const std::string& prefix);

/// One edition of the course's own files, with an instructor's changes laid over them.
class Course {
public:
    /// The course that was built or installed with the `eddy-lab` at `tool`.
    /// `overrides` is an instructor's folder, or empty. With no `edition`, it is the newest that
    /// the overrides are for, or else the current one.
    Course(fs::path tool, const fs::path& overrides, std::optional<int> edition = std::nullopt);

    int edition() const noexcept { return edition_; }
    int currentEdition() const noexcept { return current_; }
    Course inEdition(int edition) const;

    /// The last lab that the instructor has handed out, when the course serves a student.
    std::optional<int> reached() const noexcept { return reached_; }
    /// For a student who has `lab`, unless the overrides say how far the class is.
    void serveStudentOf(int lab) { reached_ = reached_.value_or(lab); }

    /// Throws LabError, naming the editions that there are.
    void requireEdition(int edition) const;

    const fs::path& tool() const noexcept { return tool_; }
    /// The source tree, which is the current edition.
    const fs::path& root() const noexcept { return root_; }
    /// This edition's tree: `root()`, or a past edition's archive, unpacked.
    const fs::path& material() const noexcept { return unpacked_ ? unpacked_->path() : root_; }
    const Overrides& overrides() const noexcept { return overrides_; }
    fs::path coach() const { return prefix_ / "libexec/eddy-coach"; }
    /// The headers that a workspace takes with it.
    fs::path packages() const { return prefix_ / "share/eddy/packages"; }

    /// Reads "3", "03", "03-spin-rebuild" or a project's name. Throws LabError, naming the labs
    /// that there are.
    int labNumber(const std::string& name) const;
    /// The projects too, whose numbers start at 91.
    std::vector<int> labs() const;
    bool hasLab(int number) const { return folders_.contains(number); }

    /// Throws LabError if the manifest has a mistake, or does not agree with the source.
    Lab lab(int number) const;

    /// A chapter's files, by their paths in a workspace.
    Files chapter(int number) const;
    /// The same as a later lab has them, with a stub in place of any answer that is not yet out.
    Files earlierChapter(int number) const;
    /// Whether even the course's answers to a lab are not yet out: it has no solutions, and the
    /// instructor has handed out no later one.
    bool withholds(int number) const;
    Files hiddenTests(int number) const;

    /// What only a lab has: its extension, its Catch task and their answers.
    fs::path answersOf(int number) const { return material() / kAnswersFolder / twoDigits(number); }
    static constexpr const char* kAnswersFolder = "tests/lab-answers";
    /// The instructor's folder for one lab, which may not exist.
    fs::path overridesOf(int number) const { return overrides_.of(edition_, number); }

private:
    std::string folderName(int number) const;
    Files ownChapter(int number) const;

    fs::path tool_;
    fs::path prefix_;
    fs::path root_;
    int current_;
    Overrides overrides_;
    std::optional<int> reached_ = overrides_.reached();
    int edition_;
    std::shared_ptr<const support::TemporaryFolder> unpacked_;
    std::map<int, fs::path> folders_;
};

}  // namespace eddy::lab
