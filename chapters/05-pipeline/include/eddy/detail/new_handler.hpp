#pragma once

#include <concepts>
#include <memory>
#include <stdexcept>
#include <string>
#include <typeinfo>

#include <eddy/detail/handler_mask.hpp>

namespace eddy::detail {

/// "Type#0", the name of the first handler of a type in any pipeline. It is kept once for all of
/// them, and for ever. Any thread.
const std::string& firstNameOf(const std::type_info& type);

/// A handler on its way into a pipeline, with what only its static type can tell. It is made
/// from a `shared_ptr` or a `unique_ptr` to any handler.
struct NewHandler {
    template <std::derived_from<ChannelHandler> Handler>
    NewHandler(std::shared_ptr<Handler> pointer) : handler{std::move(pointer)} {
        if (!handler) {
            throw std::invalid_argument{"a pipeline cannot take a null handler"};
        }
        if (type() == typeid(Handler)) {
            static const std::string& name = firstNameOf(typeid(Handler));
            firstName = &name;
            mask = maskOf<Handler>();
        } else {
            firstName = &firstNameOf(type());  // a subclass, which may override anything
        }
    }

    template <std::derived_from<ChannelHandler> Handler>
    NewHandler(std::unique_ptr<Handler> pointer)
        : NewHandler{std::shared_ptr<Handler>{std::move(pointer)}} {}

    const std::type_info& type() const noexcept {
        const ChannelHandler& object = *handler;
        return typeid(object);
    }

    std::shared_ptr<ChannelHandler> handler;
    const std::string* firstName = nullptr;
    EventMask mask = kAllEvents;
};

}  // namespace eddy::detail
