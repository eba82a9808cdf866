#pragma once

#include <concepts>
#include <memory>
#include <stdexcept>
#include <string>
#include <typeinfo>

#include <eddy/detail/handler_mask.hpp>
#include <eddy/detail/intrusive_ptr.hpp>

namespace eddy::detail {

/// A handler's name. It is shared, because every connection of a server has the same few.
struct Name {
    const std::string text;
    OwnerCount owners_{0};
};

inline IntrusivePtr<Name> makeName(std::string text) {
    return IntrusivePtr{new Name{std::move(text)}};
}

/// Such as "Echo#0".
inline IntrusivePtr<Name> numberedName(const std::type_info& type, int number) {
    return makeName(typeName(type) + "#" + std::to_string(number));
}

/// A handler on its way into a pipeline, with what only its static type can tell. It is made
/// from a `shared_ptr` or a `unique_ptr` to any handler.
struct NewHandler {
    template <std::derived_from<ChannelHandler> Handler>
    NewHandler(std::shared_ptr<Handler> pointer) : handler{std::move(pointer)} {
        if (!handler) {
            throw std::invalid_argument{"a pipeline cannot take a null handler"};
        }
        if (type() == typeid(Handler)) {
            // Never destroyed: a loop may still be accepting while the program exits.
            static const auto& first = *new IntrusivePtr{numberedName(typeid(Handler), 0)};
            name = first;
            mask = maskOf<Handler>();
        } else {
            name = numberedName(type(), 0);  // a subclass, which may override anything
        }
    }

    template <std::derived_from<ChannelHandler> Handler>
    NewHandler(std::unique_ptr<Handler> pointer)
        : NewHandler{std::shared_ptr<Handler>{std::move(pointer)}} {}

    template <std::derived_from<ChannelHandler> Handler>
    NewHandler(std::shared_ptr<Handler> pointer, IntrusivePtr<Name> ownName)
        : handler{std::move(pointer)}, name{std::move(ownName)}, mask{maskOf<Handler>()} {}

    const std::type_info& type() const noexcept {
        const ChannelHandler& object = *handler;
        return typeid(object);
    }

    std::shared_ptr<ChannelHandler> handler;
    IntrusivePtr<Name> name;
    EventMask mask = kAllEvents;
};

/// std::make_shared, but a mistake gets one sentence from the compiler, and not pages.
template <typename Handler, typename... Arguments>
NewHandler makeHandler(Arguments&&... arguments) {
    constexpr bool kIsHandler = std::derived_from<Handler, ChannelHandler>;
    constexpr bool kCanMake = std::is_constructible_v<Handler, Arguments...>;
    static_assert(kIsHandler, "A handler must derive publicly from ChannelHandler");
    static_assert(!std::is_abstract_v<Handler>,
                  "This handler is abstract: it lacks an override, such as channelRead0 or decode");
    static_assert(kCanMake || std::is_abstract_v<Handler>,
                  "This handler has no public constructor that takes these arguments");
    if constexpr (kIsHandler && kCanMake) {
        return std::make_shared<Handler>(std::forward<Arguments>(arguments)...);
    } else {
        return std::shared_ptr<ChannelHandler>{};
    }
}

}  // namespace eddy::detail
