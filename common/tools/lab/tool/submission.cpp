#include "lab/tool/submission.hpp"

#include <algorithm>

#include "lab/core/lab_error.hpp"
#include "lab/tool/zip.hpp"

namespace eddy::lab {
namespace {

using Found = std::multimap<std::string, std::string>;

bool isClutter(const fs::path& name) {
    return name == "__MACOSX" || (name.string().starts_with('.') && name != ".");
}

bool isZip(const fs::path& path) {
    return path.extension() == ".zip" || path.extension() == ".ZIP";
}

/// Which task file `path` is a copy of, or "" if none.
std::string taskFileAt(const Lab& lab, const fs::path& path) {
    if (std::ranges::any_of(path, isClutter)) {
        return {};
    }
    for (const std::string& file : lab.taskFiles()) {
        if (fs::path{file}.filename() == path.filename()) {
            return file;
        }
    }
    return {};
}

void requireModest(const std::string& path, std::size_t size) {
    if (size > kLargestSource) {
        throw LabError{path + " is larger than 256 KiB"};
    }
}

Found searchZip(const Lab& lab, const fs::path& zip) {
    return readZip(zip, [&lab](const fs::path& path) { return !taskFileAt(lab, path).empty(); });
}

Found searchFolder(const Lab& lab, const fs::path& folder) {
    Found found;
    std::set<fs::path> zips;
    std::size_t entries = 0;
    for (auto item = fs::recursive_directory_iterator{folder}; item != end(item); ++item) {
        const fs::path path = item->path().lexically_relative(folder);
        if (++entries > kMostEntries) {
            throw LabError{"the submission has more than 20,000 files"};
        }
        // A link could lead to the reference, or to another student's work.
        const bool isFile = is_regular_file(item->symlink_status());
        if (isClutter(path.filename())) {
            item.disable_recursion_pending();
        } else if (isFile && !taskFileAt(lab, path).empty()) {
            requireModest(path, item->file_size());
            found.emplace(path, readFile(*item));
        } else if (isFile && isZip(path)) {
            zips.insert(path);
        }
    }
    for (const fs::path& zip : found.empty() ? zips : std::set<fs::path>{}) {
        for (const auto& [path, text] : searchZip(lab, folder / zip)) {
            found.emplace(zip / path, text);
        }
    }
    return found;
}

}  // namespace

Files readSubmission(const Lab& lab, const fs::path& submission) {
    if (!is_directory(submission) && !is_regular_file(submission)) {
        throw LabError{submission.filename().string() + " is neither a folder nor a zip file"};
    }
    Files files;
    std::map<std::string, std::string> foundAt;
    for (const auto& [path, text] :
         is_directory(submission) ? searchFolder(lab, submission) : searchZip(lab, submission)) {
        requireModest(path, text.size());
        const std::string file = taskFileAt(lab, path);
        if (const auto [first, isFirst] = foundAt.emplace(file, path); !isFirst) {
            throw LabError{"there are two copies of one task file: " + first->second + " and " +
                           path};
        }
        files[file] = normalized(text);
    }
    if (files.empty()) {
        const std::set<std::string> wanted = lab.taskFiles();
        throw LabError{"it has none of lab " + twoDigits(lab.number) +
                       "'s task files: " + joined({wanted.begin(), wanted.end()}, ", ")};
    }
    return files;
}

std::multimap<std::string, fs::path> listHandIns(const fs::path& folder) {
    if (!is_directory(folder)) {
        throw LabError{folder.string() + " is not a folder of hand-ins"};
    }
    std::multimap<std::string, fs::path> handIns;
    for (const auto& item : fs::directory_iterator{folder}) {
        const fs::path name = item.path().filename();
        if (!isClutter(name)) {
            handIns.emplace(isZip(name) && !item.is_directory() ? name.stem() : name, item);
        }
    }
    return handIns;
}

std::string ownLines(const std::string& submitted, const std::string& starter) {
    std::multiset<std::string, std::less<>> given;
    for (const std::string& line : splitLines(starter)) {
        given.emplace(trimmed(line));
    }
    std::string own;
    for (const std::string& line : splitLines(submitted)) {
        if (const auto match = given.find(trimmed(line)); match != given.end()) {
            given.erase(match);
        } else {
            own += line + "\n";
        }
    }
    return own;
}

}  // namespace eddy::lab
