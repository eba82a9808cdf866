#include <eddy/detail/wire.hpp>

#include "openssl.hpp"

namespace eddy::detail {
namespace {

Wire& wireOf(BIO* bio) {
    return *static_cast<Wire*>(BIO_get_data(bio));
}

int readWire(BIO* bio, char* room, std::size_t roomSize, std::size_t* taken) {
    ByteBuf& input = wireOf(bio).input;
    BIO_clear_retry_flags(bio);
    *taken = input.view().copy(room, roomSize);
    input.skipBytes(*taken);
    if (!input.isReadable()) {
        input = {};
    }
    if (*taken == 0) {
        BIO_set_retry_read(bio);  // our EAGAIN; without it, no bytes would mean the end
    }
    return *taken > 0 ? 1 : 0;
}

int writeWire(BIO* bio, const char* bytes, std::size_t size, std::size_t* taken) {
    try {
        wireOf(bio).output.writeBytes({bytes, size});
    } catch (...) {
        return 0;  // no exception may pass through C
    }
    *taken = size;
    return 1;
}

long controlWire(BIO* /*bio*/, int command, long /*number*/, void* /*pointer*/) {
    return command == BIO_CTRL_FLUSH ? 1 : 0;
}

const BIO_METHOD* newWireMethod() {
    BIO_METHOD* method = BIO_meth_new(BIO_get_new_index() | BIO_TYPE_SOURCE_SINK, "eddy");
    requireSsl(method != nullptr, "cannot make a kind of BIO");
    BIO_meth_set_read_ex(method, readWire);
    BIO_meth_set_write_ex(method, writeWire);
    BIO_meth_set_ctrl(method, controlWire);
    return method;
}

}  // namespace

BIO* Wire::newBio() {
    static const BIO_METHOD* const kMethod = newWireMethod();
    BIO* bio = BIO_new(kMethod);
    if (bio != nullptr) {
        BIO_set_data(bio, this);
        BIO_set_init(bio, 1);
    }
    return bio;
}

}  // namespace eddy::detail
