#include "lab/tool/archive.hpp"

#include "lab/core/confined.hpp"
#include "lab/core/lab_error.hpp"

namespace eddy::lab {
namespace {

constexpr std::size_t kMostWanted = 2000;

void requireModest(const std::string& path, std::size_t size) {
    if (size > kLargestSource) {
        throw LabError{path + " is larger than 256 KiB"};
    }
}

Contents readFolder(const fs::path& folder, const Wanted& wanted) {
    Contents contents;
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
        } else if (isFile && wanted(path)) {
            requireModest(path, item->file_size());
            contents.files.emplace(path, readFile(*item));
        } else if (isFile && !archiveSuffix(path).empty()) {
            contents.archives.insert(path);
        }
    }
    return contents;
}

std::string runTar(const fs::path& archive, const fs::path& folder, std::vector<std::string> words,
                   std::size_t fileSize) {
    words.insert(words.begin(), {"tar", "--force-local", "--file", absolute(archive)});
    const Ending ending = runConfined(
        words, folder, {.time = std::chrono::seconds{30}, .memory = 256, .fileSize = fileSize});
    if (!ending.succeeded()) {
        throw LabError{archive.filename().string() + (ending.excess.empty()
                                                          ? " is not a tar file, or is damaged"
                                                          : " is too large")};
    }
    return ending.output;
}

/// Only the wanted files are unpacked.
Found readTar(const fs::path& archive, const Wanted& wanted) {
    const support::TemporaryFolder folder;
    std::vector<std::string> words{"--extract", "--no-same-owner", "--no-recursion", "--no-unquote",
                                   "--"};
    const std::size_t flags = words.size();
    for (const std::string& path :
         splitLines(runTar(archive, folder.path(),
                           {"--list", "--quoting-style=literal", "--warning=none"}, 16))) {
        if (leadsOutside(path)) {
            throw LabError{archive.filename().string() + " names a path outside itself: " + path};
        }
        if (!isClutter(path) && wanted(path)) {
            words.push_back(path);
        }
    }
    if (words.size() - flags > kMostWanted) {
        throw LabError{archive.filename().string() + " has too many sources"};
    }
    if (words.size() > flags) {
        runTar(archive, folder.path(), words, 1);
    }
    return readFolder(folder.path(), wanted).files;
}

}  // namespace

std::string archiveSuffix(const fs::path& path) {
    const std::string name = lowerCase(path.filename().string());
    for (const char* suffix : {".zip", ".tar", ".tar.gz", ".tgz", ".tar.xz", ".tar.bz2"}) {
        if (name.ends_with(suffix)) {
            return suffix;
        }
    }
    return "";
}

Contents readContents(const fs::path& place, const Wanted& wanted) {
    Contents contents;
    if (is_directory(place)) {
        contents = readFolder(place, wanted);
    } else if (!is_regular_file(place)) {
        throw LabError{place.filename().string() + " is neither a folder nor an archive"};
    } else if (archiveSuffix(place).starts_with(".t")) {
        contents.files = readTar(place, wanted);
    } else {
        contents.files = readZip(
            place, [&wanted](const fs::path& path) { return !isClutter(path) && wanted(path); });
    }
    for (auto& [path, text] : contents.files) {
        requireModest(path, text.size());
        text = normalized(text);
    }
    return contents;
}

}  // namespace eddy::lab
