#pragma once

#include <string>

namespace eddy::ch00 {

std::string farewell(const std::string& name);

}  // namespace eddy::ch00
