#pragma once

#include <typeinfo>

#include <eddy/channel_handler.hpp>

namespace eddy::detail {

/// A handler that can say which type of message it takes, so that the log can explain a near miss.
class HandlerOfOneType : public ChannelHandler {
protected:
    struct Taken {
        const std::type_info* type;
        bool (*resembles)(const Message&);

        template <typename T>
        static Taken of() noexcept {
            return {&typeid(T),
                    [](const Message& message) { return message.value_.resembles<T>(); }};
        }
    };

private:
    friend class eddy::ChannelPipeline;

    virtual Taken takenType() const noexcept = 0;
};

}  // namespace eddy::detail
