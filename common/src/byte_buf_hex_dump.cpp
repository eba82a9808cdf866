#include <string>

#include <eddy/byte_buf.hpp>

namespace eddy {
namespace {

constexpr std::size_t kBytesToALine = 16;

std::string inHex(std::size_t value, std::size_t digits) {
    constexpr std::string_view kDigits = "0123456789abcdef";
    std::string text(digits, '0');
    for (; digits > 0; value /= 16) {
        text[--digits] = kDigits[value % 16];
    }
    return text;
}

std::string dumpLine(std::size_t offset, std::string_view bytes) {
    std::string values;
    std::string text;
    for (const char c : bytes) {
        values += inHex(static_cast<unsigned char>(c), 2) + ' ';
        text += c >= ' ' && c <= '~' ? c : '.';
    }
    values.resize(3 * kBytesToALine, ' ');
    return inHex(offset, 8) + "  " + values + " |" + text + "|\n";
}

}  // namespace

std::string ByteBuf::hexDump() const {
    std::string dump;
    for (std::size_t offset = 0; offset < readableBytes(); offset += kBytesToALine) {
        dump += dumpLine(offset, view().substr(offset, kBytesToALine));
    }
    return dump;
}

}  // namespace eddy
