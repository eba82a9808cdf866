#pragma once

#include <eddy/detail/transport.hpp>
#include <eddy/read_options.hpp>

namespace eddy::detail {

/// What becomes of a connection whose input has ended, however that input was read.
class HalfClosure {
public:
    void serve(OptionRequest& request) { request.serve(option::kAllowHalfClosure, allowed_); }
    bool isInputShutdown() const noexcept { return inputShutdown_; }

    /// Call it after each pass that came to the end of the stream.
    void closeOnRead(Transport& transport);

private:
    bool allowed_ = false;
    bool inputShutdown_ = false;
};

}  // namespace eddy::detail
