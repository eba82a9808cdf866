#pragma once

#include <string>
#include <string_view>
#include <utility>

namespace eddy {

class Channel;

/// A setting of a channel, with the type of its value. The options are in `eddy::option`.
/// Setting one that does not apply to a kind of channel throws std::invalid_argument.
template <typename T>
class ChannelOption {
public:
    using Value = T;
    using Set = void (*)(Channel&, const T&);
    using Get = T (*)(Channel&);

    /// For the library's own options.
    constexpr ChannelOption(std::string_view name, Set set, Get get) noexcept
        : name_{name}, set_{set}, get_{get} {}

private:
    friend class Channel;

    std::string_view name_;
    Set set_;
    Get get_;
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

namespace option {

/// Whether the channel reads without being asked. On by default.
extern const ChannelOption<bool> kAutoRead;

/// For a server channel, before it binds: how many connections may wait to be accepted.
/// The default is the most that the system allows.
extern const ChannelOption<int> kBacklog;

}  // namespace option
}  // namespace eddy
