#include <eddy/detail/http_syntax.hpp>
#include <eddy/query_string_decoder.hpp>

namespace eddy {
namespace {

std::string unescaped(std::string_view text, char forPlus) {
    std::string bytes;
    for (std::size_t i = 0; i < text.size(); ++i) {
        const bool mayBeEscape = text[i] == '%' && i + 2 < text.size();
        if (const auto byte =
                mayBeEscape ? detail::numberIn(text.substr(i + 1, 2), 16) : std::nullopt) {
            bytes += static_cast<char>(*byte);
            i += 2;
        } else {
            bytes += text[i] == '+' ? forPlus : text[i];
        }
    }
    return bytes;
}

/// A client may send the whole of "http://host/path", as it would to a proxy.
std::string_view withoutHost(std::string_view target) {
    const std::size_t scheme =
        target.starts_with('/') ? std::string_view::npos : target.find("://");
    if (scheme == std::string_view::npos) {
        return target;
    }
    const std::size_t path = target.find('/', scheme + 3);
    return path == std::string_view::npos ? "/" : target.substr(path);
}

}  // namespace

QueryStringDecoder::QueryStringDecoder(std::string_view uri)
    : path_{unescaped(withoutHost(detail::takeUpTo('?', uri)), '+')} {
    while (!uri.empty()) {
        if (std::string_view pair = detail::takeUpTo('&', uri); !pair.empty()) {
            const std::string name = unescaped(detail::takeUpTo('=', pair), ' ');
            parameters_[name].push_back(unescaped(pair, ' '));
        }
    }
}

std::optional<std::string> QueryStringDecoder::parameter(std::string_view name) const {
    const auto found = parameters_.find(name);
    return found == parameters_.end() ? std::nullopt : std::optional{found->second.front()};
}

}  // namespace eddy
