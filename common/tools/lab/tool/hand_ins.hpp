#pragma once

#include "lab/tool/archive.hpp"

namespace eddy::lab {

struct Student {
    std::string name;
    /// Canvas's number for the user, or Moodle's for the participant. Empty in a plain folder.
    std::string id;
    bool late = false;

    /// For files. Two students may have one name.
    std::string key() const { return id.empty() ? name : name + "_" + id; }
};

struct HandIn {
    Student student;
    /// A folder or an archive.
    fs::path path;
    /// Why there is nothing to grade, if there is not.
    std::string problem;
};

/// A class's hand-ins, one for each student, from a folder or a zip. Its entries are named as
/// Canvas or Moodle names them, or else after the students.
class HandIns {
public:
    /// `ours` are entries to pass over. Throws LabError if there are no others.
    explicit HandIns(const fs::path& place, const std::set<fs::path>& ours = {});

    /// In the order of their keys.
    const std::vector<HandIn>& all() const noexcept { return all_; }

private:
    support::TemporaryFolder scratch_;
    std::vector<HandIn> all_;
};

}  // namespace eddy::lab
