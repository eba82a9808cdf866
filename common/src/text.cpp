#include <eddy/detail/text.hpp>

namespace eddy::detail {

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

}  // namespace eddy::detail
