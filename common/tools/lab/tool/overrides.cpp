#include "lab/tool/overrides.hpp"

#include <algorithm>
#include <sstream>

#include "lab/core/edition_record.hpp"
#include "lab/core/lab_error.hpp"

namespace eddy::lab {
namespace {

/// The names in `folder`, less hidden files and notes.
std::vector<std::string> entriesOf(const fs::path& folder) {
    std::vector<std::string> names;
    for (const auto& item : fs::directory_iterator{folder}) {
        const std::string name = item.path().filename();
        if (!name.starts_with('.') && !name.ends_with(".md")) {
            names.push_back(name);
        }
    }
    return names;
}

/// A misnamed folder would otherwise be ignored, and a class graded without its changes.
void requireKnownEntries(const fs::path& folder, const std::vector<std::string>& known) {
    for (const std::string& name : entriesOf(folder)) {
        if (std::ranges::count(known, name) == 0) {
            throw LabError{(folder / name).string() + " would be ignored; the names here are " +
                           joined(known, ", ")};
        }
    }
}

}  // namespace

Overrides::Overrides(const fs::path& root, int current) {
    if (root.empty()) {
        return;
    }
    if (!is_directory(root)) {
        throw LabError{"there is no overrides folder at " + root.string()};
    }
    if (exists(root / "workspace.toml")) {
        *this = Overrides{exists(root / kHandedOut) ? root / kHandedOut : "", current};
        return;
    }
    root_ = canonical(root);
    if (exists(root_ / kReachedFile)) {
        reached_ = 0;
        std::istringstream{readFile(root_ / kReachedFile)} >> *reached_;
    }
    std::vector<std::string> others = entriesOf(root_);
    for (int edition = kFirstEdition; edition <= current; ++edition) {
        if (std::erase(others, folderName(edition)) > 0) {
            folders_[edition] = root_ / folderName(edition);
        }
    }
    for (const std::string& name : others) {
        if (name.starts_with("edition")) {
            throw LabError{(root_ / name).string() + " would be ignored; this course has " +
                           folderName(kFirstEdition) + " to " + folderName(current)};
        }
    }
    if (!others.empty() && !folders_.emplace(kFirstEdition, root_).second) {
        throw LabError{(root_ / others.front()).string() + " would be ignored; move it into " +
                       folderName(kFirstEdition)};
    }
}

fs::path Overrides::of(int edition, int lab) const {
    return (folders_.contains(edition) ? folders_.at(edition) : "/dev/null") / twoDigits(lab);
}

void Overrides::requireKnown(int edition, const std::vector<int>& labs) const {
    if (!folders_.contains(edition)) {
        return;
    }
    std::vector<std::string> known;
    for (const int lab : labs) {
        known.push_back(twoDigits(lab));
        if (is_directory(of(edition, lab))) {
            requireKnownEntries(of(edition, lab), {"lab.toml", "files", "hidden"});
        }
    }
    if (folders_.at(edition) == root_) {
        for (const auto& [other, folder] : folders_) {
            known.push_back(folderName(other));
        }
    }
    requireKnownEntries(folders_.at(edition), known);
}

bool Overrides::allow(int edition, int lab) const {
    return folders_.contains(edition) || std::ranges::none_of(folders_, [&](const auto& other) {
               return exists(of(other.first, lab));
           });
}

std::string Overrides::objectionTo(int edition) const {
    const std::string newest = std::to_string(folders_.rbegin()->first);
    return "the instructor's changes to this lab are for edition " + newest + " and not edition " +
           std::to_string(edition) +
           ".\nEither the workspace moves with `make update EDITION=" + newest +
           "`, or the instructor adds " + folderName(edition) + "/ to the overrides";
}

}  // namespace eddy::lab
