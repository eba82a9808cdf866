#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace eddy {

/// Takes a request's `uri` apart, and undoes its percent escapes. A `%` that starts no escape stays
/// as it is. What comes out may be any bytes, such as `..` or a zero. Any thread.
class QueryStringDecoder {
public:
    using Parameters = std::map<std::string, std::vector<std::string>, std::less<>>;

    explicit QueryStringDecoder(std::string_view uri);

    /// What stands before the `?`, without any scheme and host.
    const std::string& path() const noexcept { return path_; }

    /// The values of each name, in order. Here a `+` is a space.
    const Parameters& parameters() const noexcept { return parameters_; }

    /// The first value.
    std::optional<std::string> parameter(std::string_view name) const;

private:
    std::string path_;
    Parameters parameters_;
};

}  // namespace eddy
