#pragma once

#include <sys/mman.h>
#include <unistd.h>

#include "http_fixture.hpp"

namespace eddy::testing {

inline void resize(const FileRegion& file, std::size_t size) {
    REQUIRE(::ftruncate(file.fd(), static_cast<off_t>(size)) == 0);
}

/// A file in memory, which has `start` and then zeros up to `size`.
inline FileRegion fileOf(std::string_view start, std::size_t size = 0) {
    const int fd = ::memfd_create("test", MFD_CLOEXEC);
    REQUIRE(::write(fd, start.data(), start.size()) == std::ssize(start));
    REQUIRE(::ftruncate(fd, static_cast<off_t>(std::max(size, start.size()))) == 0);
    return FileRegion::adopt(fd);
}

}  // namespace eddy::testing
