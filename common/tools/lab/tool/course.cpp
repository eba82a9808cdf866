#include "lab/tool/course.hpp"

#include <algorithm>
#include <ranges>
#include <sstream>

#include "lab/core/fences.hpp"
#include "lab/core/lab_error.hpp"
#include "lab/tool/starter.hpp"
#include "lab/tool/zip.hpp"

namespace eddy::lab {
namespace {

constexpr const char* kProjectsFolder = "common/tools/lab/projects";
constexpr int kFirstProject = 91;
constexpr const char* kEditionsFolder = "common/tools/lab/editions";

int readCurrentEdition(const fs::path& root) {
    const fs::path file = root / kEditionsFolder / "current";
    int edition = 0;
    if (!(std::istringstream{readFile(file)} >> edition) || edition < kFirstEdition) {
        throw LabError{file.string() + " must hold the number of the current edition"};
    }
    return edition;
}

fs::path courseRoot(const fs::path& prefix) {
    const fs::path share = prefix / "share/eddy";
    return share / trimmed(readFile(share / "course-path"));
}

std::shared_ptr<const support::TemporaryFolder> unpack(const fs::path& archive) {
    auto folder = std::make_shared<const support::TemporaryFolder>();
    const auto isFile = [](const fs::path& path) { return path.has_filename(); };
    for (const auto& [path, bytes] : readZip(archive, isFile)) {
        writeFile(folder->path() / path, bytes);
    }
    return folder;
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
            stubFor(task, body, *fenced(files.at(body.file), body.function));  // it may throw
        }
    }
}

}  // namespace

Files readTree(const fs::path& folder, const std::string& prefix) {
    Files files;
    if (is_directory(folder)) {
        for (const auto& item : fs::recursive_directory_iterator{folder}) {
            if (item.is_regular_file() && !item.path().filename().string().starts_with('.')) {
                const std::string bytes = readFile(item);
                const bool isText = bytes.find('\0') == std::string::npos;
                files[prefix + item.path().lexically_relative(folder).string()] =
                    isText ? normalized(bytes) : bytes;
            }
        }
    }
    return files;
}

Course::Course(fs::path tool, const fs::path& overrides, std::optional<int> edition)
    : tool_{std::move(tool)},
      prefix_{tool_.parent_path().parent_path()},
      root_{courseRoot(prefix_)},
      current_{readCurrentEdition(root_)},
      overrides_{overrides, current_},
      edition_{edition.value_or(
          overrides_.folders().empty() ? current_ : overrides_.folders().rbegin()->first)} {
    requireEdition(edition_);
    if (edition_ != current_) {
        unpacked_ = unpack(root_ / kEditionsFolder / (std::to_string(edition_) + ".zip"));
    }
    folders_[0] = material() / "common/tools/lab/00-set-up";
    for (const fs::path& parent : {material() / "chapters", material() / kProjectsFolder}) {
        std::error_code absent;  // edition 1 has no projects
        for (const auto& item : fs::directory_iterator{parent, absent}) {
            if (exists(item.path() / "lab.toml")) {
                folders_[std::stoi(item.path().filename())] = item;
            }
        }
    }
    overrides_.requireKnown(edition_, labs());
}

std::vector<int> Course::labs() const {
    std::vector<int> numbers;
    std::ranges::copy(std::views::keys(folders_), std::back_inserter(numbers));
    return numbers;
}

Course Course::inEdition(int edition) const {
    Course course = edition == edition_ ? *this : Course{tool_, overrides_.root(), edition};
    course.reached_ = reached_;
    return course;
}

void Course::requireEdition(int edition) const {
    if (edition < kFirstEdition || edition > current_) {
        throw LabError{"this version of Eddy has editions 1 to " + std::to_string(current_) +
                       ", and not edition " + std::to_string(edition) +
                       (edition > current_ ? "; that needs a newer one" : "")};
    }
}

int Course::labNumber(const std::string& name) const {
    std::string known;
    for (const auto& [number, folder] : folders_) {
        const std::string title = folder.filename().string().substr(3);
        if (name == std::to_string(number) || name == twoDigits(number) ||
            name == folder.filename() || (number >= kFirstProject && name == title)) {
            return number;
        }
        known = number < kFirstProject ? "0 to " + std::to_string(number)
                                       : known.append(", ").append(title);
    }
    throw LabError{"there is no lab '" + name + "'; the labs are " + known};
}

std::string Course::folderName(int number) const {
    return "chapters/" + folders_.at(number).filename().string();
}

Lab Course::lab(int number) const {
    Lab lab = readLab(folderName(number), folders_.at(number) / "lab.toml",
                      overridesOf(number) / "lab.toml");
    requireFences(lab, chapter(number));
    return lab;
}

Files Course::ownChapter(int number) const {
    Files files = readTree(folders_.at(number), folderName(number) + "/");
    files.merge(readTree(answersOf(number), folderName(number) + "/lab/"));
    if (number >= kFirstProject) {
        files.merge(
            readTree(material() / kProjectsFolder / "judge", folderName(number) + "/tests/"));
    }
    return files;
}

Files Course::chapter(int number) const {
    Files files = readTree(overridesOf(number) / "files", folderName(number) + "/");
    files.merge(ownChapter(number));  // the first one stays
    return files;
}

bool Course::withholds(int number) const {
    return reached_ && number >= *reached_ && !lab(number).solutions;
}

Files Course::earlierChapter(int number) const {
    if (!is_directory(overridesOf(number))) {
        return chapter(number);
    }
    const Lab changed = lab(number);
    Files files = withoutSecrets(changed, chapter(number));
    if (changed.solutions || withholds(number)) {
        return files;
    }
    // Later labs cannot run without the course's answers. The instructor's own stay out.
    for (const auto& [path, text] : ownChapter(number)) {
        for (const std::string& fence : fenceNames(text)) {
            files[path] = withFenced(files[path], fence, fenced(text, fence).value_or(""));
        }
    }
    return files;
}

Files Course::hiddenTests(int number) const {
    Files files = readTree(overridesOf(number) / "hidden", folderName(number) + "/hidden/");
    for (const auto& [path, text] : files) {
        if (path.ends_with(".cc") || path.ends_with(".cxx")) {
            throw LabError{"the hidden tests in " + fs::path{path}.filename().string() +
                           " would never run: the file's name must end with .cpp"};
        }
    }
    return files;
}

}  // namespace eddy::lab
