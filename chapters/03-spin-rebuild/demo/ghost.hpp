#pragma once

#include <eddy/detail/selector.hpp>
#include <eddy/detail/socket.hpp>

#include "support/peer.hpp"

namespace eddy::ch03 {

/// A registration that the kernel has and the selector has not. It haunts while this object lives.
class Ghost {
public:
    Ghost();

    /// Makes the mistake that raises it. Call it once, on the selector's thread.
    void haunt(detail::Selector& selector);

private:
    detail::Socket listener_;
    support::Peer client_;
    detail::Socket socket_;
    detail::FileDescriptor duplicate_;
};

}  // namespace eddy::ch03
