#include "lab/core/toml_table.hpp"

#include <algorithm>
#include <sstream>

#include <toml.hpp>

#include "lab/core/lab_error.hpp"

namespace eddy::lab {
namespace {

/// toml11 renamed this in version 4, and distributions have both.
template <typename Location>
std::string lineOf(const Location& location) {
    if constexpr (requires { location.line(); }) {
        return std::to_string(location.line());
    } else {
        return std::to_string(location.first_line_number());
    }
}

}  // namespace

struct TomlTable::Value {
    toml::value toml;
};

TomlTable TomlTable::parse(const fs::path& path, std::string_view bytes, int newestFormat) {
    std::istringstream text{normalized(bytes)};
    Value root;
    try {
        root.toml = toml::parse(text, path.string());
    } catch (const toml::exception& error) {
        throw LabError{path.string() + " is not valid TOML:\n" + error.what()};  // with its line
    }
    TomlTable table{path, std::make_shared<Value>(std::move(root))};
    if (const int found = table.integer("format", 1, 9999); found > newestFormat) {
        table.fail("format", "this is format " + std::to_string(found) +
                                 ", and this version of Eddy reads up to format " +
                                 std::to_string(newestFormat) + "; get a newer one");
    }
    return table;
}

bool TomlTable::has(const std::string& key) const {
    return value_->toml.contains(key);
}

void TomlTable::allowOnly(std::initializer_list<std::string_view> keys) const {
    for (const auto& [key, value] : value_->toml.as_table()) {
        if (std::ranges::find(keys, key) == keys.end()) {
            fail(key, "unknown key '" + key + "'; the keys here are " +
                          joined({keys.begin(), keys.end()}, ", "));
        }
    }
}

template <typename T>
T TomlTable::get(const std::string& key, const char* kind) const {
    if (!has(key)) {
        fail(key, "'" + key + "' is missing");
    }
    try {
        return toml::find<T>(value_->toml, key);
    } catch (const toml::type_error&) {
        fail(key, "'" + key + "' must be " + kind);
    }
}

std::string TomlTable::text(const std::string& key) const {
    return get<std::string>(key, "a string");
}

std::vector<std::string> TomlTable::texts(const std::string& key) const {
    return get<std::vector<std::string>>(key, "a list of strings");
}

int TomlTable::integer(const std::string& key, int least, int most) const {
    const auto value = get<std::int64_t>(key, "a whole number");
    if (value < least || value > most) {
        fail(key,
             "'" + key + "' must be from " + std::to_string(least) + " to " + std::to_string(most));
    }
    return static_cast<int>(value);
}

double TomlTable::number(const std::string& key) const {
    const bool whole = has(key) && value_->toml.at(key).is_integer();
    return whole ? get<int>(key, "a number") : get<double>(key, "a number");
}

bool TomlTable::flag(const std::string& key) const {
    return get<bool>(key, "true or false");
}

std::vector<TomlTable> TomlTable::tables(const std::string& key) const {
    constexpr const char* kKind = "written as tables, in double brackets";
    std::vector<TomlTable> all;
    for (const toml::value& each : has(key) ? get<toml::array>(key, kKind) : toml::array{}) {
        if (!each.is_table()) {
            fail(key, "'" + key + "' must be " + kKind);
        }
        all.push_back({file_, std::make_shared<Value>(Value{each})});
    }
    return all;
}

std::string TomlTable::placeOf(const std::string& key) const {
    return file_ + ":" + lineOf((has(key) ? value_->toml.at(key) : value_->toml).location());
}

void TomlTable::fail(const std::string& key, const std::string& cause) const {
    throw LabError{placeOf(key) + ": " + cause};
}

std::string tomlString(const std::string& text) {
    return toml::format(toml::value(text));
}

}  // namespace eddy::lab
