#include <eddy/channel.hpp>
#include <eddy/detail/messages.hpp>
#include <eddy/detail/text.hpp>

namespace eddy::detail {

std::size_t sizeOf(const Message& message) {
    if (message.is<ByteBuf>()) {
        return message.as<ByteBuf>().readableBytes();
    }
    return message.is<std::string>() ? message.as<std::string>().size() : 8;
}

std::string summarize(const Message& message) {
    constexpr std::size_t kMostToQuote = 32;
    const auto show = [](std::string_view bytes) {
        return bytes.size() <= kMostToQuote ? quote(bytes) : std::to_string(bytes.size()) + "B";
    };
    if (message.is<ByteBuf>()) {
        return show(message.as<ByteBuf>().view());
    }
    if (message.is<std::string>()) {
        return "string " + show(message.as<std::string>());
    }
    return message.is<std::shared_ptr<Channel>>() ? "child" : typeName(message.type());
}

void throwNotBytes(const Message& message) {
    throw UnsupportedOperationException{
        "a socket can write only a ByteBuf, and no handler encoded this " +
        typeName(message.type())};
}

}  // namespace eddy::detail
