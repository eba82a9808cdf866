#include "lab/tool/submission.hpp"

#include <algorithm>
#include <cctype>
#include <ranges>

#include "lab/core/edition_record.hpp"
#include "lab/core/lab_error.hpp"

namespace eddy::lab {
namespace {

constexpr std::size_t kMostProjectFiles = 200;

bool isRecord(const fs::path& path) {
    return path.filename() == EditionRecord::kFile || path.filename() == "workspace.toml";
}

bool isManifest(const fs::path& path) {
    return path.filename() == "lab.toml" &&
           path.parent_path().parent_path().filename() == "chapters";
}

/// The folders of a hand-in that are a workspace, or a copy of the course.
class Roots {
public:
    enum class Kind : std::uint8_t { ThisLab, Loose, AnotherLab, Course };

    Roots(int number, const Found& found) {
        const std::string digits = twoDigits(number);
        for (const auto& [name, text] : found) {
            const fs::path path = fs::path{name}.lexically_normal();
            if (isRecord(path)) {
                const bool isOurs = path.extension() == ".json"
                                        ? EditionRecord::parse(name, text).lab == number
                                        : contains(text, "\nlab = \"" + digits);
                kinds_[path.parent_path()] = isOurs ? Kind::ThisLab : Kind::AnotherLab;
            } else if (isManifest(path) &&
                       !path.parent_path().filename().string().starts_with(digits)) {
                kinds_.try_emplace(path.parent_path().parent_path().parent_path(), Kind::Course);
            }
        }
    }

    /// That of the nearest one round `file`.
    Kind kindAt(const fs::path& file) const {
        const fs::path folder = file.lexically_normal().parent_path();
        if (kinds_.contains(folder)) {
            return kinds_.at(folder);
        }
        return folder.empty() ? Kind::Loose : kindAt(folder);
    }

    /// The course has archives of its own, but none at its top.
    bool mayBeHandIn(const fs::path& archive) const {
        return kindAt(archive) <= Kind::Loose || kinds_.contains(archive.parent_path());
    }

private:
    std::map<fs::path, Kind> kinds_;
};

struct Work {
    Roots::Kind kind = Roots::Kind::Loose;
    Found files;

    bool counts() const { return !files.empty() && kind <= Roots::Kind::Loose; }
};

/// The files that are in the best kind of place.
Work bestOf(int number, const Found& found) {
    const Roots roots{number, found};
    std::map<Roots::Kind, Found> byKind;
    for (const auto& file : found) {
        if (!isRecord(file.first) && !isManifest(file.first)) {
            byKind[roots.kindAt(file.first)].insert(file);
        }
    }
    return byKind.empty() ? Work{} : Work{byKind.begin()->first, byKind.begin()->second};
}

bool isPlain(const std::string& path) {
    return std::ranges::all_of(path, [](unsigned char c) {
        return std::isalnum(c) != 0 || c == '_' || c == '-' || c == '.' || c == '/';
    });
}

/// A workspace has other sources too, so there only its `src` counts.
Files projectSources(Found found) {
    const auto record =
        std::ranges::find_if(found, [](const auto& file) { return isRecord(file.first); });
    const std::string own =
        record == found.end()
            ? ""
            : fs::path{record->first}.replace_filename(Project::kFolder).string() + "/";
    std::erase_if(found, [&own](const auto& file) {
        return isRecord(file.first) || !file.first.starts_with(own);
    });
    if (found.empty() || found.size() > kMostProjectFiles) {
        throw LabError{"a project must have from 1 to 200 sources, in " +
                       std::string{Project::kFolder} + "/"};
    }
    const std::string& first = found.begin()->first;
    const auto differs = std::ranges::mismatch(first, found.rbegin()->first).in1;
    const std::size_t shared = std::string_view{first.begin(), differs}.rfind('/') + 1;
    Files files;
    for (const auto& [path, text] : found) {
        if (!isPlain(path.substr(shared))) {
            throw LabError{path + ": a source's name may hold only letters, digits and _-."};
        }
        files[Project::kFolder + ("/" + path.substr(shared))] = text;
    }
    return files;
}

}  // namespace

std::string namesake(const std::set<std::string>& files, const fs::path& path) {
    const auto found = std::ranges::find_if(
        files, [&path](const fs::path& file) { return file.filename() == path.filename(); });
    return found == files.end() ? "" : *found;
}

Found findWork(int number, const Wanted& wanted, const fs::path& submission) {
    const Wanted withMarks = [&wanted](const fs::path& path) {
        return wanted(path) || isRecord(path) || isManifest(path);
    };
    auto [found, archives] = readContents(submission, withMarks);
    if (!bestOf(number, found).counts()) {
        const Roots roots{number, found};
        for (const fs::path& archive : archives) {
            for (const auto& [path, text] :
                 roots.mayBeHandIn(archive) ? readContents(submission / archive, withMarks).files
                                            : Found{}) {
                found.emplace(archive / path, text);
            }
        }
    }
    Work work = bestOf(number, found);
    if (work.kind > Roots::Kind::Loose) {
        throw LabError{std::string{"it is "} +
                       (work.kind == Roots::Kind::Course ? "a copy of the course's files"
                                                         : "another lab's workspace") +
                       ", which has the reference and no work on this lab. Hand in the zip that "
                       "`make submit` makes in this lab's workspace"};
    }
    const Roots roots{number, found};
    std::ranges::copy_if(
        found, std::inserter(work.files, work.files.end()), [&roots](const auto& file) {
            return isRecord(file.first) && roots.kindAt(file.first) == Roots::Kind::ThisLab;
        });
    return work.files;
}

Files readSubmission(const Lab& lab, const fs::path& submission) {
    if (lab.project) {
        return projectSources(findWork(lab.number, Project::isSource, submission));
    }
    const std::set<std::string> wanted = lab.taskFiles();
    const auto isWanted = [&wanted](const fs::path& path) {
        return !namesake(wanted, path).empty();
    };
    Files files;
    std::map<std::string, std::string> foundAt;
    for (const auto& [path, text] : findWork(lab.number, isWanted, submission)) {
        const std::string file = namesake(wanted, path);
        if (file.empty()) {
            continue;
        }
        if (const auto [first, isFirst] = foundAt.emplace(file, path); !isFirst) {
            throw LabError{"there are two copies of one task file: " + first->second + " and " +
                           path};
        }
        files[file] = text;
    }
    if (files.empty()) {
        throw LabError{"it has none of lab " + twoDigits(lab.number) +
                       "'s task files: " + joined({wanted.begin(), wanted.end()}, ", ")};
    }
    return files;
}

}  // namespace eddy::lab
