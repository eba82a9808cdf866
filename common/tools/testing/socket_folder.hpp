#pragma once

#include <cstdlib>
#include <filesystem>
#include <string>

#include <eddy/errors.hpp>
#include <eddy/socket_address.hpp>

namespace eddy::testing {

/// A new, private folder for Unix domain sockets, which goes with this object.
class SocketFolder {
public:
    SocketFolder() {
        if (::mkdtemp(path_.data()) == nullptr) {
            detail::throwErrno("mkdtemp", path_);
        }
    }

    SocketFolder(const SocketFolder&) = delete;
    SocketFolder& operator=(const SocketFolder&) = delete;

    ~SocketFolder() {
        std::error_code ignored;
        std::filesystem::remove_all(path_, ignored);
    }

    SocketAddress address(const std::string& name) const {
        return SocketAddress::unixDomain(path_ + "/" + name);
    }

    /// An abstract name that is as much our own as the folder is.
    SocketAddress abstractAddress() const { return SocketAddress::unixDomain("@" + path_); }

    bool isEmpty() const { return std::filesystem::is_empty(path_); }

private:
    std::string path_ = (std::filesystem::temp_directory_path() / "eddy-XXXXXX").string();
};

}  // namespace eddy::testing
