#include "lab/tool/hand_ins.hpp"

#include <algorithm>
#include <regex>

#include "lab/core/lab_error.hpp"
#include "lab/core/manifest.hpp"

namespace eddy::lab {
namespace {

/// One entry of the class's folder.
struct Upload {
    Student student;
    fs::path path;
    /// What the student called it. Empty for text that was typed in.
    std::string name;
    /// Canvas numbers its files as they arrive.
    std::uint64_t serial = 0;

    bool isWhole() const {
        return !name.empty() && (is_directory(path) || !archiveSuffix(name).empty());
    }
    bool isWork() const { return isWhole() || Project::isSource(name); }
    bool isLoose() const { return Project::isSource(name) || name.ends_with(".json"); }
};

/// Canvas turns a second "a.cpp" into "a-1.cpp", and a browser into "a (1).cpp".
std::string withoutCopyNumber(const std::string& name) {
    static const std::regex kNumbered{R"((.+?)(?:-\d+| \(\d+\))*(\.(?:cpp|hpp|h|json)))"};
    return std::regex_replace(name, kNumbered, "$1$2");
}

Upload uploadAt(const fs::path& path) {
    static const std::regex kMoodle{R"((.*)_(\d+)_assignsubmission_([a-z]+)_?(.*))"};
    static const std::regex kCanvas{
        R"((.*?)(_?LATE|_late)?_?(?:_(\d+)|(anon_[A-Za-z0-9]+))_(?:(\d{1,18})_(.+)|(?:text|link)\.html))"};
    const std::string name = path.filename();
    std::smatch part;
    if (std::regex_match(name, part, kMoodle)) {
        const std::string own = part[4].length() > 0 ? part[4].str() : name;
        return {{part[1], part[2]}, path, part[3] == "file" ? withoutCopyNumber(own) : ""};
    }
    if (std::regex_match(name, part, kCanvas)) {
        return {{part[4].matched ? "anonymous" : part[1].str(), part[3].str() + part[4].str(),
                 part[2].matched},
                path,
                withoutCopyNumber(part[6]),
                part[5].matched ? std::stoull(part[5]) : 0};
    }
    const std::size_t suffix = is_directory(path) ? 0 : archiveSuffix(path).size();
    return {{name.substr(0, name.size() - suffix)}, path, name};
}

/// `uploads` are one student's, oldest first. Loose files are gathered in `folder`.
HandIn newestOf(const std::vector<Upload>& uploads, const fs::path& folder) {
    const auto work = std::ranges::find_if(uploads.rbegin(), uploads.rend(), &Upload::isWork);
    if (work == uploads.rend()) {
        return {uploads.back().student, "",
                uploads.back().path.filename().string() + " is neither an archive nor a source"};
    }
    const Upload& newest = *work;
    if (newest.isWhole()) {
        const auto rival = std::ranges::find_if(uploads, [&newest](const Upload& each) {
            return each.isWhole() && each.serial == newest.serial;
        });
        // With a number, the other is the same upload: unpacked, or downloaded twice.
        const bool isClear = &*rival == &newest || newest.serial != 0;
        return {newest.student, newest.path,
                isClear ? ""
                        : "there are two hand-ins: " + rival->path.filename().string() + " and " +
                              newest.path.filename().string()};
    }
    create_directories(folder);
    for (const Upload& each : uploads) {
        if (each.isLoose() && is_regular_file(symlink_status(each.path))) {
            copy_file(each.path, folder / each.name, fs::copy_options::overwrite_existing);
        }
    }
    return {newest.student, folder};
}

std::vector<Upload> uploadsIn(const fs::path& folder, const std::set<fs::path>& ours) {
    std::vector<Upload> uploads;
    for (const auto& item : fs::directory_iterator{folder}) {
        if (!isClutter(item.path().filename()) && !ours.contains(weakly_canonical(item))) {
            uploads.push_back(uploadAt(item));
        }
    }
    // Where nothing says which is newer, an archive counts before loose files.
    std::ranges::sort(uploads, {}, [](const Upload& each) {
        return std::tuple{each.serial, each.isWhole(), each.path};
    });
    return uploads;
}

}  // namespace

HandIns::HandIns(const fs::path& place, const std::set<fs::path>& ours) {
    std::vector<Upload> uploads;
    if (is_directory(place)) {
        uploads = uploadsIn(place, ours);
    } else {
        unpackZip(place, scratch_.path() / "class");
        uploads = uploadsIn(scratch_.path() / "class", ours);
        if (uploads.size() == 1 && uploads[0].student.id.empty() && is_directory(uploads[0].path)) {
            uploads = uploadsIn(uploads[0].path, ours);  // a folder that was zipped whole
        }
    }
    std::map<std::string, std::vector<Upload>> byStudent;
    for (const Upload& upload : uploads) {
        byStudent[upload.student.key()].push_back(upload);
    }
    for (const auto& [key, own] : byStudent) {
        all_.push_back(newestOf(own, scratch_.path() / std::to_string(all_.size())));
    }
    if (all_.empty()) {
        throw LabError{place.string() + " has no hand-ins"};
    }
}

}  // namespace eddy::lab
