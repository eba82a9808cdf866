#include "lab/tool/zip.hpp"

#include <sys/stat.h>

#include <algorithm>
#include <memory>
#include <utility>

#include <minizip/unzip.h>
#include <minizip/zip.h>

#include "lab/core/lab_error.hpp"

namespace eddy::lab {
namespace {

class ZipReader {
public:
    explicit ZipReader(const fs::path& zip)
        : name_{zip.filename()}, file_{::unzOpen64(zip.c_str()), ::unzClose} {
        if (!file_) {
            refuse("is not a zip file, or is damaged");
        }
        unz_global_info64 info{};
        require(::unzGetGlobalInfo64(file_.get(), &info));
        entries_ = info.number_entry;
    }

    struct Entry {
        std::string path;
        std::size_t size = 0;
    };

    std::size_t entries() const noexcept { return entries_; }

    Entry next() {
        require(std::exchange(started_, true) ? ::unzGoToNextFile(file_.get())
                                              : ::unzGoToFirstFile(file_.get()));
        unz_file_info64 info{};
        std::string path(4096, '\0');
        require(::unzGetCurrentFileInfo64(file_.get(), &info, path.data(), path.size(), nullptr, 0,
                                          nullptr, 0));
        path.resize(std::min<std::size_t>(info.size_filename, path.size()));
        std::ranges::replace(path, '\\', '/');  // as some Windows tools write them
        if (leadsOutside(path)) {
            refuse("names a path outside itself: " + path);
        }
        return {path, info.uncompressed_size};
    }

    std::string contents(std::size_t size) {
        std::string bytes(size, '\0');
        require(::unzOpenCurrentFile(file_.get()));
        const int got =
            ::unzReadCurrentFile(file_.get(), bytes.data(), static_cast<unsigned>(size));
        require(std::cmp_equal(got, size) ? ::unzCloseCurrentFile(file_.get()) : UNZ_BADZIPFILE);
        return bytes;
    }

    [[noreturn]] void refuse(const std::string& cause) const {
        throw LabError{name_ + " " + cause};
    }

private:
    void require(int result) const {
        if (result != UNZ_OK) {
            refuse("is damaged, encrypted or packed in an unusual way");
        }
    }

    std::string name_;
    std::unique_ptr<void, int (*)(unzFile)> file_;
    std::size_t entries_ = 0;
    bool started_ = false;
};

}  // namespace

bool isClutter(const fs::path& path) {
    return std::ranges::any_of(path, [](const fs::path& name) {
        return name == "__MACOSX" || name == "build" || name == "node_modules" ||
               (name.string().starts_with('.') && name != ".");
    });
}

bool leadsOutside(const std::string& path) {
    const bool hasDrive = path.size() > 1 && path[1] == ':';
    return path.starts_with('/') || hasDrive || contains("/" + path + "/", "/../");
}

void unpackZip(const fs::path& zip, const fs::path& folder) {
    constexpr std::size_t kLargestEntry = std::size_t{1} << 30U;
    ZipReader reader{zip};
    create_directories(folder);
    std::size_t room = 4 * kLargestEntry;
    for (std::size_t i = 0; i < reader.entries(); ++i) {
        const auto [path, size] = reader.next();
        if (isClutter(path) || path.ends_with('/')) {
            continue;
        }
        if (size > std::min(room, kLargestEntry)) {
            reader.refuse("is too large; unpack it, and give the folder");
        }
        room -= size;
        writeFile(folder / path, reader.contents(size));
    }
}

std::multimap<std::string, std::string> readZip(
    const fs::path& zip, const std::function<bool(const fs::path&)>& wanted) {
    ZipReader reader{zip};
    std::multimap<std::string, std::string> found;
    std::size_t room = kLargestArchive;
    std::size_t counted = 0;
    for (std::size_t i = 0; i < reader.entries(); ++i) {
        const auto [path, size] = reader.next();
        if (isClutter(path) && !wanted(path)) {
            continue;  // it is never read, so its size does not matter
        }
        if (size > room || ++counted > kMostEntries) {
            reader.refuse(
                "is too large: the limits are 64 MiB and 20,000 files. `make submit` makes a zip "
                "of just the task files");
        }
        room -= size;
        if (wanted(path)) {
            found.emplace(path, reader.contents(size));
        }
    }
    return found;
}

void writeZip(const fs::path& zip, const Files& files) {
    constexpr unsigned kMadeOnUnix = 3U << 8U;  // or the modes would be ignored
    const auto require = [&zip](bool done) {
        if (!done) {
            throw LabError{"cannot write " + zip.string()};
        }
    };
    const auto close = [](zipFile file) { return ::zipClose(file, nullptr); };
    std::unique_ptr<void, decltype(close)> file{::zipOpen64(zip.c_str(), APPEND_STATUS_CREATE)};
    require(file != nullptr);
    for (const auto& [path, bytes] : files) {
        zip_fileinfo info{};
        info.tmz_date.tm_year = 2000;  // a fixed date, so that the same files make the same zip
        info.tmz_date.tm_mday = 1;
        info.external_fa = (S_IFREG | (bytes.starts_with("#!") ? 0755UL : 0644UL)) << 16U;
        require(::zipOpenNewFileInZip4(file.get(), path.c_str(), &info, nullptr, 0, nullptr, 0,
                                       nullptr, Z_DEFLATED, Z_DEFAULT_COMPRESSION, 0, -MAX_WBITS,
                                       DEF_MEM_LEVEL, Z_DEFAULT_STRATEGY, nullptr, 0, kMadeOnUnix,
                                       0) == ZIP_OK);
        require(::zipWriteInFileInZip(file.get(), bytes.data(),
                                      static_cast<unsigned>(bytes.size())) == ZIP_OK);
        require(::zipCloseFileInZip(file.get()) == ZIP_OK);
    }
    require(close(file.release()) == ZIP_OK);
}

}  // namespace eddy::lab
