#pragma once

#include <cstdint>
#include <filesystem>
#include <string_view>

namespace eddy::ch14 {

/// A certificate in a file, for clients to trust: eddy-PORT.pem in the folder for temporary files.
/// The file goes with this object. Throws std::system_error.
class PublishedCertificate {
public:
    PublishedCertificate(std::string_view pem, std::uint16_t port);
    PublishedCertificate(const PublishedCertificate&) = delete;
    PublishedCertificate& operator=(const PublishedCertificate&) = delete;
    ~PublishedCertificate();

    const std::filesystem::path& path() const noexcept { return path_; }

private:
    std::filesystem::path path_;
};

}  // namespace eddy::ch14
