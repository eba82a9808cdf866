#include <array>

#include <eddy/detail/handler_mask.hpp>

namespace eddy::detail {

std::string_view nameOf(Event event) noexcept {
    constexpr std::array kNames{"channelRegistered",
                                "channelActive",
                                "channelRead",
                                "channelReadComplete",
                                "userEventTriggered",
                                "channelWritabilityChanged",
                                "exceptionCaught",
                                "channelInactive",
                                "channelUnregistered",
                                "bind",
                                "connect",
                                "read",
                                "write",
                                "flush",
                                "close"};
    static_assert(kAllEvents == (1U << kNames.size()) - 1);
    return kNames[static_cast<std::size_t>(event)];
}

}  // namespace eddy::detail
