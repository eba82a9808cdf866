#pragma once

#include <cstdint>
#include <memory>
#include <stdexcept>
#include <string>

#include <eddy/detail/file_descriptor.hpp>

namespace eddy {

/// A message that stands for some bytes of an open file, and holds none of them. A
/// FileRegionHandler sends it. Copies share the file, which closes with the last. Any thread.
class FileRegion {
public:
    /// All of a regular file, at the size that it has now. Throws std::system_error, naming it.
    explicit FileRegion(const std::string& path);

    /// The same for a descriptor, which it takes over even if it throws.
    static FileRegion adopt(int fd);

    /// `count` of its bytes, from `offset`. Throws std::out_of_range.
    FileRegion slice(std::uint64_t offset, std::uint64_t count) const;

    int fd() const noexcept { return file_->number(); }
    std::uint64_t position() const noexcept { return position_; }
    std::uint64_t count() const noexcept { return count_; }

private:
    FileRegion(detail::FileDescriptor file, const std::string& name);

    std::shared_ptr<const detail::FileDescriptor> file_;
    std::uint64_t position_ = 0;
    std::uint64_t count_ = 0;
};

/// A file ended before the region of it that was being sent.
class FileTruncatedException : public std::runtime_error {
public:
    explicit FileTruncatedException(std::uint64_t missing)
        : std::runtime_error{"a file shrank with " + std::to_string(missing) +
                             " bytes of it still to be sent"} {}
};

}  // namespace eddy
