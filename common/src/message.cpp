#include <eddy/errors.hpp>
#include <eddy/message.hpp>

namespace eddy {

void Message::throwMismatch(const std::type_info& expected) const {
    const std::string actual = value_.empty() ? "a moved-from message" : detail::typeName(type());
    throw MessageTypeException{"expected " + detail::typeName(expected) + " but got " + actual};
}

}  // namespace eddy
