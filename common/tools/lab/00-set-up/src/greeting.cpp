#include <eddy/greeting.hpp>

namespace eddy::ch00 {

std::string greeting(std::string_view name) {
    // lab: begin greeting
    return "Hello, " + std::string{name} + "!\n";
    // lab: end greeting
}

bool greet(detail::Socket& socket, std::string_view name) {
    // lab: begin greet
    const std::string line = greeting(name);
    return socket.write(line) == line.size();
    // lab: end greet
}

}  // namespace eddy::ch00
