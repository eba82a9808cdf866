#pragma once

#include <stdexcept>
#include <string_view>
#include <utility>

#include <eddy/channel_option.hpp>
#include <eddy/message.hpp>

namespace eddy::detail {

/// A request to read or to change one option. It is shown to each part of a channel, and the part
/// that has that option serves it. So an option need not know which kinds of channel there are.
class OptionRequest {
public:
    template <typename T>
    explicit OptionRequest(const ChannelOption<T>& option) noexcept
        : name_{option.name_}, option_{&option}, keep_{&keep<T>} {}

    template <typename T>
    OptionRequest(const ChannelOption<T>& option, T newValue) : OptionRequest{option} {
        value_ = std::move(newValue);
        isChange_ = true;
    }

    /// If the request is about `option`, calls `get()` or `set(value)`.
    template <typename T, typename Get, typename Set>
    void serve(const ChannelOption<T>& option, Get get, Set set) {
        if (name_ != option.name_) {
            return;
        }
        isServed_ = true;
        if (!isChange_) {
            value_ = T{get()};
            return;
        }
        try {
            option.check_(value_.as<T>());
        } catch (const std::invalid_argument& mistake) {
            refuse(mistake.what());
        }
        set(value_.as<T>());
    }

    /// The same, for an option that is just a variable.
    template <typename T>
    void serve(const ChannelOption<T>& option, T& variable) {
        serve(option, [&] { return variable; }, [&](const T& value) { variable = value; });
    }

    /// Serves any option at all, by keeping its value in `values`. For a channel that pretends.
    void serveFrom(AttributeMap& values) { keep_(*this, values); }

    bool isServed() const noexcept { return isServed_; }

    /// Throws std::invalid_argument if no part had the option.
    void requireServed() const;

    /// What was read.
    template <typename T>
    const T& value() const {
        return value_.as<T>();
    }

private:
    [[noreturn]] void refuse(std::string_view why) const;

    template <typename T>
    static void keep(OptionRequest& request, AttributeMap& values) {
        std::optional<T>& kept = values[AttributeKey<T>{std::string{request.name_}}];
        const auto get = [&] {
            if (!kept) {
                request.refuse("this kind of channel has no value for it until one is set");
            }
            return *kept;
        };
        request.serve(*static_cast<const ChannelOption<T>*>(request.option_), get,
                      [&](const T& value) { kept = value; });
    }

    std::string_view name_;
    const void* option_;
    void (*keep_)(OptionRequest&, AttributeMap&);
    Message value_;
    bool isChange_ = false;
    bool isServed_ = false;
};

}  // namespace eddy::detail
