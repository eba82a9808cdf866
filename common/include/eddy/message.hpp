#pragma once

#include <concepts>
#include <stdexcept>
#include <string>
#include <string_view>
#include <type_traits>
#include <typeinfo>
#include <utility>

#include <eddy/detail/box.hpp>

namespace eddy {
namespace detail {
class HandlerOfOneType;
}

/// A message was not of the type that its reader asked for.
class MessageTypeException : public std::logic_error {
public:
    using std::logic_error::logic_error;
};

/// One value of any movable type, on its way to or from a channel. It has one owner at a time,
/// and only that owner's thread may use it.
class Message {
public:
    Message() noexcept = default;

    template <typename Value, typename T = std::decay_t<Value>>
        requires(!std::same_as<T, Message>)
    Message(Value&& value) : value_{std::in_place, std::forward<Value>(value)} {
        static_assert(!std::is_convertible_v<T, const char*> && !std::same_as<T, std::string_view>,
                      "A message must own its text: use ByteBuf::copyOf(text), or a std::string "
                      "if the pipeline has a StringEncoder");
        static_assert(std::constructible_from<T, Value>,
                      "A message takes its value over: pass std::move(value)");
    }

    /// The value's type, or `void` once the message has been moved from.
    const std::type_info& type() const noexcept { return value_.type(); }

    template <typename T>
    bool is() const noexcept {
        return type() == typeid(T);
    }

    /// The value. Throws MessageTypeException unless it is exactly a `T`.
    template <typename T>
    const T& as() const {
        return checked<T>();
    }

    template <typename T>
    T& as() {
        return checked<T>();
    }

private:
    friend class detail::HandlerOfOneType;

    template <typename T>
    T& checked() const {
        if (!is<T>()) {
            throwMismatch(typeid(T));
        }
        return value_.get<T>();
    }

    [[noreturn]] void throwMismatch(const std::type_info& expected) const;

    detail::Box<32, /*KnowsFamily=*/true> value_;  // room for a ByteBuf or a std::string
};

}  // namespace eddy
