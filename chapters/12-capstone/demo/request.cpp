#include "request.hpp"

#include <cstdint>
#include <cstring>

namespace eddy::ch12 {

using Length = std::uint32_t;

Request::Request(Words words) {
    for (const std::string_view word : words) {
        add(word);
    }
}

void Request::add(std::string_view word) {
    const auto length = static_cast<Length>(word.size());
    packed_.writeBytes({reinterpret_cast<const char*>(&length), sizeof length}).writeBytes(word);
}

void Request::unpack(std::vector<std::string_view>& words) const {
    words.clear();
    for (std::string_view rest = packed_.view(); !rest.empty();) {
        Length length = 0;
        std::memcpy(&length, rest.data(), sizeof length);
        words.push_back(rest.substr(sizeof length, length));
        rest.remove_prefix(sizeof length + length);
    }
}

}  // namespace eddy::ch12
