#pragma once

#include <array>
#include <concepts>
#include <cstdint>
#include <string_view>

#include <eddy/channel_handler.hpp>
#include <eddy/errors.hpp>

namespace eddy::detail {

/// The callbacks that travel along a pipeline: first the inbound ones, then the outbound.
enum class Event : std::uint8_t {
    ChannelRegistered,
    ChannelActive,
    ChannelRead,
    ChannelReadComplete,
    UserEventTriggered,
    ChannelWritabilityChanged,
    ExceptionCaught,
    ChannelInactive,
    ChannelUnregistered,
    Bind,
    Connect,
    Read,
    Write,
    Flush,
    Close,
};

inline constexpr unsigned kEventCount = static_cast<unsigned>(Event::Close) + 1;

/// The callback's name, such as "channelRead".
constexpr std::string_view nameOf(Event event) noexcept {
    constexpr std::array<std::string_view, kEventCount> kNames{"channelRegistered",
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
    return kNames[static_cast<std::size_t>(event)];
}

/// One bit for each event that a handler takes.
using EventMask = unsigned;

constexpr EventMask bitOf(Event event) noexcept {
    return 1U << static_cast<unsigned>(event);
}

inline constexpr EventMask kInboundEvents = bitOf(Event::Bind) - 1;
inline constexpr EventMask kAllEvents = (1U << kEventCount) - 1;
inline constexpr EventMask kOutboundEvents = kAllEvents - kInboundEvents;

/// `&Handler::channelRead` points into the class that declares it, so this call compiles only for
/// a callback that Handler has left alone.
template <typename Result, typename Class, typename... Parameters>
    requires std::same_as<Class, ChannelHandler>
void isInherited(Result (Class::*)(Parameters...));

/// The events whose callbacks `Handler` overrides.
template <typename Handler>
constexpr EventMask maskOf() noexcept {
#define EDDY_BIT_IF_OVERRIDDEN(callback, event) \
    (requires { isInherited(&Handler::callback); } ? 0U : bitOf(Event::event))
    return EDDY_BIT_IF_OVERRIDDEN(channelRegistered, ChannelRegistered) |
           EDDY_BIT_IF_OVERRIDDEN(channelActive, ChannelActive) |
           EDDY_BIT_IF_OVERRIDDEN(channelRead, ChannelRead) |
           EDDY_BIT_IF_OVERRIDDEN(channelReadComplete, ChannelReadComplete) |
           EDDY_BIT_IF_OVERRIDDEN(userEventTriggered, UserEventTriggered) |
           EDDY_BIT_IF_OVERRIDDEN(channelWritabilityChanged, ChannelWritabilityChanged) |
           EDDY_BIT_IF_OVERRIDDEN(exceptionCaught, ExceptionCaught) |
           EDDY_BIT_IF_OVERRIDDEN(channelInactive, ChannelInactive) |
           EDDY_BIT_IF_OVERRIDDEN(channelUnregistered, ChannelUnregistered) |
           EDDY_BIT_IF_OVERRIDDEN(bind, Bind) | EDDY_BIT_IF_OVERRIDDEN(connect, Connect) |
           EDDY_BIT_IF_OVERRIDDEN(read, Read) | EDDY_BIT_IF_OVERRIDDEN(write, Write) |
           EDDY_BIT_IF_OVERRIDDEN(flush, Flush) | EDDY_BIT_IF_OVERRIDDEN(close, Close);
#undef EDDY_BIT_IF_OVERRIDDEN
}

}  // namespace eddy::detail
