#pragma once

#include <concepts>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <typeinfo>
#include <utility>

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

/// The callback's name, such as "channelRead".
std::string_view nameOf(Event event) noexcept;

/// One bit for each event that a handler takes.
using EventMask = std::uint16_t;

constexpr EventMask bitOf(Event event) noexcept {
    return static_cast<EventMask>(1U << static_cast<unsigned>(event));
}

inline constexpr EventMask kInboundEvents = bitOf(Event::Bind) - 1;
inline constexpr EventMask kAllEvents = (bitOf(Event::Close) << 1U) - 1;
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
