#include "lab/tool/lab_editions.hpp"

#include <algorithm>

#include "lab/core/fences.hpp"
#include "lab/core/lab_error.hpp"
#include "lab/tool/starter.hpp"

namespace eddy::lab {
namespace {

/// A path in the hand-in, and what it shares with an edition's starter.
using Clues = std::set<std::pair<std::string, std::string>>;

/// Only what a learner would not write by chance: a fence, or all the code outside the fences.
Clues cluesTo(const LabEditions::Edition& edition, const Found& found) {
    Clues clues;
    for (const auto& [path, text] : found) {
        const std::string file = namesake(edition.lab.taskFiles(), path);
        if (file.empty()) {
            continue;
        }
        const std::string& starter = edition.starter.at(file);
        for (const std::string& function : fenceNames(starter)) {
            if (fenced(text, function)) {
                clues.emplace(path, function);
            }
        }
        if (frameOf(text) == frameOf(starter)) {
            clues.emplace(path, "the frame");
        }
    }
    return clues;
}

/// The first release wrote these lines itself, so a learner's TOML need not be parsed.
bool isFirstReleaseWorkspace(const fs::path& path, const std::string& text, int lab) {
    return path.filename() == "workspace.toml" &&
           text.starts_with("format = 1\nlab = \"" + twoDigits(lab));
}

}  // namespace

LabEditions::LabEditions(const Course& course, int number, std::optional<int> assumed)
    : usual_{course.edition()}, assumed_{assumed} {
    for (int edition = kFirstEdition; edition <= course.currentEdition(); ++edition) {
        if (const Course each = course.inEdition(edition); each.hasLab(number)) {
            const Lab lab = each.lab(number);
            editions_.emplace(edition, Edition{each, lab, starterOf(lab, each.chapter(number))});
        }
    }
}

std::vector<int> LabEditions::candidatesFor(const fs::path& submission) const {
    std::set<std::string> names;
    for (const auto& [number, edition] : editions_) {
        names.merge(edition.lab.taskFiles());
    }
    const Wanted wanted = [&names](const fs::path& path) { return !namesake(names, path).empty(); };
    const Found found =
        findWork(usual().lab.number, usual().lab.project ? Project::isSource : wanted, submission);
    if (const std::set<int> recorded = recordedIn(found); !recorded.empty()) {
        return {recorded.begin(), recorded.end()};
    }
    const std::vector<int> fits = assumed_ ? std::vector{*assumed_} : bestFits(found);
    return fits.empty() ? std::vector{usual_} : fits;
}

std::set<int> LabEditions::recordedIn(const Found& found) const {
    const int lab = usual().lab.number;
    std::set<int> recorded;
    for (const auto& [path, text] : found) {
        if (isFirstReleaseWorkspace(path, text, lab)) {
            recorded.insert(kFirstEdition);
        } else if (fs::path{path}.filename() == EditionRecord::kFile) {
            recorded.insert(EditionRecord::parse(path, text).edition);
        }
    }
    for (const int edition : recorded) {
        usual().course.requireEdition(edition);
        if (!editions_.contains(edition)) {
            throw LabError{"edition " + std::to_string(edition) + " has no lab " + twoDigits(lab)};
        }
    }
    return recorded;
}

/// An edition is ruled out only by one that has all of its clues, and more.
std::vector<int> LabEditions::bestFits(const Found& found) const {
    std::map<int, Clues> clues;
    for (const auto& [number, edition] : editions_) {
        const std::set<std::string> files = edition.lab.taskFiles();
        const auto isTaskFile = [&](const auto& file) {
            return !namesake(files, file.first).empty();
        };
        if (std::ranges::any_of(found, isTaskFile)) {
            clues[number] = cluesTo(edition, found);
        }
    }
    std::vector<int> fits;
    for (const auto& own : clues) {
        const auto fitsBetter = [&own](const auto& other) {
            return other.second != own.second && std::ranges::includes(other.second, own.second);
        };
        if (std::ranges::none_of(clues, fitsBetter)) {
            fits.push_back(own.first);
        }
    }
    return fits;
}

}  // namespace eddy::lab
