#include "lab/tool/submission.hpp"

#include <algorithm>

#include "lab/core/lab_error.hpp"
#include "lab/tool/zip.hpp"

namespace eddy::lab {
namespace {

bool isClutter(const fs::path& name) {
    return name == "__MACOSX" || (name.string().starts_with('.') && name != ".");
}

bool isZip(const fs::path& path) {
    return path.extension() == ".zip" || path.extension() == ".ZIP";
}

bool isWanted(const std::set<std::string>& wanted, const fs::path& path) {
    return std::ranges::none_of(path, isClutter) && !namesake(wanted, path).empty();
}

bool hasSources(const Found& found) {
    return std::ranges::any_of(found,
                               [](const auto& file) { return file.first.ends_with(".cpp"); });
}

void requireModest(const std::string& path, std::size_t size) {
    if (size > kLargestSource) {
        throw LabError{path + " is larger than 256 KiB"};
    }
}

Found searchZip(const std::set<std::string>& wanted, const fs::path& zip) {
    return readZip(zip, [&wanted](const fs::path& path) { return isWanted(wanted, path); });
}

Found searchFolder(const std::set<std::string>& wanted, const fs::path& folder) {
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
        } else if (isFile && isWanted(wanted, path)) {
            requireModest(path, item->file_size());
            found.emplace(path, readFile(*item));
        } else if (isFile && isZip(path)) {
            zips.insert(path);
        }
    }
    for (const fs::path& zip : hasSources(found) ? std::set<fs::path>{} : zips) {
        for (const auto& [path, text] : searchZip(wanted, folder / zip)) {
            found.emplace(zip / path, text);
        }
    }
    return found;
}

}  // namespace

std::string namesake(const std::set<std::string>& files, const fs::path& path) {
    const auto found = std::ranges::find_if(
        files, [&path](const fs::path& file) { return file.filename() == path.filename(); });
    return found == files.end() ? "" : *found;
}

Found findFiles(const std::set<std::string>& wanted, const fs::path& submission) {
    if (!is_directory(submission) && !is_regular_file(submission)) {
        throw LabError{submission.filename().string() + " is neither a folder nor a zip file"};
    }
    Found found =
        is_directory(submission) ? searchFolder(wanted, submission) : searchZip(wanted, submission);
    for (auto& [path, text] : found) {
        requireModest(path, text.size());
        text = normalized(text);
    }
    return found;
}

Files readSubmission(const Lab& lab, const fs::path& submission) {
    const std::set<std::string> wanted = lab.taskFiles();
    Files files;
    std::map<std::string, std::string> foundAt;
    for (const auto& [path, text] : findFiles(wanted, submission)) {
        const std::string file = namesake(wanted, path);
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
