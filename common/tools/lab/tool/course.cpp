#include "lab/tool/course.hpp"

#include <algorithm>

#include "lab/core/fences.hpp"
#include "lab/core/lab_error.hpp"

namespace eddy::lab {
namespace {

/// A misnamed folder would otherwise be ignored, and a class graded without its changes.
void requireKnownEntries(const fs::path& folder, const std::vector<std::string>& known) {
    for (const auto& item : fs::directory_iterator{folder}) {
        const std::string name = item.path().filename();
        if (!name.starts_with('.') && !name.ends_with(".md") &&
            std::ranges::count(known, name) == 0) {
            throw LabError{item.path().string() + " would be ignored; the names here are " +
                           joined(known, ", ")};
        }
    }
}

void requireFences(const Lab& lab, const Files& files) {
    std::set<std::pair<std::string, std::string>> claimed;
    for (const Task& task : lab.tasks) {
        for (const Body& body : task.bodies) {
            if (!files.contains(body.file)) {
                throw LabError{body.place + ": there is no file " + body.file};
            }
            if (!fenced(files.at(body.file), body.function)) {
                throw LabError{body.place + ": " + body.file + " lacks the comments 'lab: begin " +
                               body.function + "' and 'lab: end " + body.function + "'"};
            }
            if (!claimed.emplace(body.file, body.function).second) {
                throw LabError{body.place + ": " + body.function + " is already part of a task"};
            }
        }
    }
}

}  // namespace

Files readTree(const fs::path& folder, const std::string& prefix) {
    Files files;
    if (is_directory(folder)) {
        for (const auto& item : fs::recursive_directory_iterator{folder}) {
            if (item.is_regular_file() && !item.path().filename().string().starts_with('.')) {
                files[prefix + item.path().lexically_relative(folder).string()] =
                    normalized(readFile(item));
            }
        }
    }
    return files;
}

Course::Course(fs::path tool, const fs::path& overrides)
    : tool_{std::move(tool)}, prefix_{tool_.parent_path().parent_path()} {
    const fs::path share = prefix_ / "share/eddy";
    root_ = share / trimmed(readFile(share / "course-path"));
    folders_[0] = root_ / "common/tools/lab/00-set-up";
    for (const auto& item : fs::directory_iterator{root_ / "chapters"}) {
        if (exists(item.path() / "lab.toml")) {
            folders_[std::stoi(item.path().filename())] = item;
        }
    }
    if (overrides.empty()) {
        return;
    }
    if (!is_directory(overrides)) {
        throw LabError{"there is no overrides folder at " + overrides.string()};
    }
    overrides_ = canonical(overrides);
    std::vector<std::string> numbers;
    for (const auto& [number, folder] : folders_) {
        numbers.push_back(twoDigits(number));
        if (is_directory(overridesOf(number))) {
            requireKnownEntries(overridesOf(number), {"lab.toml", "files", "hidden"});
        }
    }
    requireKnownEntries(overrides_, numbers);
}

int Course::labNumber(const std::string& name) const {
    for (const auto& [number, folder] : folders_) {
        if (name == std::to_string(number) || name == twoDigits(number) ||
            name == folder.filename()) {
            return number;
        }
    }
    throw LabError{"there is no lab '" + name + "'; the labs are 0 to " +
                   std::to_string(folders_.rbegin()->first)};
}

std::string Course::folderName(int number) const {
    return "chapters/" + folders_.at(number).filename().string();
}

fs::path Course::overridesOf(int number) const {
    return (overrides_.empty() ? "/dev/null" : overrides_) / twoDigits(number);
}

Lab Course::lab(int number) const {
    Lab lab = readLab(folderName(number), folders_.at(number) / "lab.toml",
                      overridesOf(number) / "lab.toml");
    requireFences(lab, chapter(number));
    return lab;
}

Files Course::chapter(int number) const {
    Files files = readTree(overridesOf(number) / "files", folderName(number) + "/");
    files.merge(readTree(folders_.at(number), folderName(number) + "/"));  // the first one stays
    return files;
}

Files Course::hiddenTests(int number) const {
    return readTree(overridesOf(number) / "hidden", folderName(number) + "/hidden/");
}

}  // namespace eddy::lab
