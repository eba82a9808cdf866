#include <eddy/farewell.hpp>

namespace eddy::ch00 {

std::string farewell(const std::string& name) {
    // lab: begin farewell
    return "Goodbye, " + name + "!\n";
    // lab: end farewell
}

}  // namespace eddy::ch00
