#include <eddy/channel_exceptions.hpp>
#include <eddy/detail/channel_parts.hpp>

namespace eddy::detail {

void Writer::write(Message&& /*message*/, const Promise<void>& /*promise*/) {
    throw UnsupportedOperationException{"a server channel cannot be written to"};
}

void Writer::shutdownOutput(const Promise<void>& /*promise*/) {
    throw UnsupportedOperationException{"this kind of channel cannot shut down its output"};
}

}  // namespace eddy::detail
