#pragma once

#include <forward_list>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include <eddy/message.hpp>

namespace eddy {

namespace detail {

class OptionRequest;

[[noreturn]] void throwBelow(int least, int value);

template <int Least>
void requireAtLeast(const int& value) {
    if (value < Least) {
        throwBelow(Least, value);
    }
}

}  // namespace detail

/// A setting of a channel, with the type of its value. The options are in `eddy::option`.
/// Setting one that does not apply to a kind of channel throws std::invalid_argument.
template <typename T>
class ChannelOption {
public:
    using Value = T;
    using Check = void (*)(const T&);

    /// For the library's own options. `check` throws std::invalid_argument for a bad value.
    explicit constexpr ChannelOption(std::string_view name, Check check = anyValue) noexcept
        : name_{name}, check_{check} {}

private:
    friend class detail::OptionRequest;

    static void anyValue(const T& /*value*/) {}

    std::string_view name_;
    Check check_;
};

/// Names a value of your own that a channel carries. Keys with one name mean one attribute.
/// Any thread.
template <typename T>
class AttributeKey {
public:
    using Value = T;

    explicit AttributeKey(std::string name) : name_{std::move(name)} {}
    const std::string& name() const noexcept { return name_; }

private:
    std::string name_;
};

namespace detail {

/// A channel's attributes. Most channels have none, and then it takes no memory.
class AttributeMap {
public:
    /// The attribute, which is empty at first. The reference lasts until `clear`.
    template <typename T>
    std::optional<T>& operator[](const AttributeKey<T>& key) {
        for (auto& [name, value] : values_) {
            if (name == key.name()) {
                return value.template as<std::optional<T>>();
            }
        }
        Message& added = values_.emplace_front(key.name(), std::optional<T>{}).second;
        return added.as<std::optional<T>>();
    }

    /// The library's own state that few channels need, found by its type. Null if there is none.
    template <typename Part>
    Part* find() noexcept {
        for (auto& [name, value] : values_) {
            if (value.template is<Part>()) {
                return &value.template as<Part>();
            }
        }
        return nullptr;
    }

    /// The same, but it makes one if need be.
    template <typename Part>
    Part& part() {
        if (find<Part>() == nullptr) {
            values_.emplace_front("eddy.part", Part{});
        }
        return *find<Part>();
    }

    /// They are taken out first, since a value's destructor may ask for another.
    void clear() noexcept { std::exchange(values_, {}).clear(); }

private:
    std::forward_list<std::pair<std::string, Message>> values_;
};

}  // namespace detail

namespace option {

/// Whether the channel reads without being asked. On by default.
inline constexpr ChannelOption<bool> kAutoRead{"kAutoRead"};

/// For a server channel, before it binds: how many connections may wait to be accepted.
/// The default is the most that the system allows.
inline constexpr ChannelOption<int> kBacklog{"kBacklog", detail::requireAtLeast<0>};

}  // namespace option
}  // namespace eddy
