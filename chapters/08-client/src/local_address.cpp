#include <eddy/detail/local_address.hpp>

namespace eddy::detail {

SocketFile bindLocal(Socket& socket, const SocketAddress& local, const SocketAddress& target) {
    if (local.family() == AF_UNSPEC) {
        return {};
    }
    if (local.family() != target.family()) {
        throw ConnectException{std::make_error_code(std::errc::address_family_not_supported),
                               "connect " + target.toString() + " from " + local.toString()};
    }
    return SocketFile::bind(socket, local);
}

}  // namespace eddy::detail
