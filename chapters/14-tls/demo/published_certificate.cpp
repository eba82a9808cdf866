#include "published_certificate.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <eddy/detail/file_descriptor.hpp>
#include <eddy/errors.hpp>

namespace eddy::ch14 {

PublishedCertificate::PublishedCertificate(std::string_view pem, std::uint16_t port)
    : path_{std::filesystem::temp_directory_path() / ("eddy-" + std::to_string(port) + ".pem")} {
    // Anyone can guess the name, so we never write through a file or a link that is there already.
    ::unlink(path_.c_str());
    const auto file = detail::FileDescriptor::from(
        "create " + path_.string(),
        ::open(path_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0644));
    if (::write(file.number(), pem.data(), pem.size()) != std::ssize(pem)) {
        detail::throwErrno("write " + path_.string());
    }
}

PublishedCertificate::~PublishedCertificate() {
    ::unlink(path_.c_str());
}

}  // namespace eddy::ch14
