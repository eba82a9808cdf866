#pragma once

#include <stdexcept>

namespace eddy::lab {

/// Something that the user can put right. `what()` says what, and where.
class LabError : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

}  // namespace eddy::lab
