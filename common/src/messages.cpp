#include <memory>

#include <eddy/channel_exceptions.hpp>
#include <eddy/detail/messages.hpp>

namespace eddy {

class Channel;

void Message::throwMismatch(const std::type_info& expected) const {
    const std::string actual = value_.empty() ? "a moved-from message" : detail::typeName(type());
    throw MessageTypeException{"expected " + detail::typeName(expected) + " but got " + actual};
}

}  // namespace eddy

namespace eddy::detail {

constexpr std::size_t kMostToQuote = 32;

std::size_t sizeOf(const Message& message) {
    if (message.is<ByteBuf>()) {
        return message.as<ByteBuf>().readableBytes();
    }
    return message.is<std::string>() ? message.as<std::string>().size() : 8;
}

std::string quote(std::string_view bytes) {
    constexpr std::string_view kHex = "0123456789abcdef";
    std::string text = "\"";
    for (const char c : bytes) {
        const auto byte = static_cast<unsigned char>(c);
        if (c == '\n' || c == '\r') {
            text += c == '\n' ? "\\n" : "\\r";
        } else if (c == '"' || c == '\\') {
            text += {'\\', c};
        } else if (byte < ' ' || byte > '~') {
            text += {'\\', 'x', kHex[byte / 16], kHex[byte % 16]};
        } else {
            text += c;
        }
    }
    return text + '"';
}

std::string summarize(const Message& message) {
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

std::string excerptOf(const Message& message) {
    constexpr std::size_t kLongestExcerpt = 96;
    if (sizeOf(message) <= kMostToQuote) {
        return {};
    }
    const std::string_view bytes =
        message.is<ByteBuf>() ? message.as<ByteBuf>().view() : message.as<std::string>();
    return quote(bytes.substr(0, kLongestExcerpt)) + (bytes.size() > kLongestExcerpt ? "..." : "");
}

void throwNotBytes(const Message& message) {
    throw UnsupportedOperationException{
        "a socket can write only a ByteBuf, and no handler encoded this " +
        typeName(message.type())};
}

}  // namespace eddy::detail
