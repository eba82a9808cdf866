#pragma once

#include <cstdint>
#include <initializer_list>
#include <memory>

#include "lab/core/text.hpp"

namespace eddy::lab {

/// A table of a TOML file. Every mistake is a LabError of the form "FILE:LINE: cause".
class TomlTable {
public:
    /// Reads a file whose `format` must be from 1 to `newestFormat`.
    static TomlTable load(const fs::path& path, int newestFormat) {
        return parse(path, readFile(path), newestFormat);
    }
    static TomlTable parse(const fs::path& path, std::string_view bytes, int newestFormat);

    bool has(const std::string& key) const;
    void allowOnly(std::initializer_list<std::string_view> keys) const;

    /// These need the key to be there.
    std::string text(const std::string& key) const;
    std::vector<std::string> texts(const std::string& key) const;
    int integer(const std::string& key, int least, int most) const;
    double number(const std::string& key) const;
    bool flag(const std::string& key) const;

    /// The tables written as [[key]], of which there may be none.
    std::vector<TomlTable> tables(const std::string& key) const;

    /// "FILE:LINE" for `key`, or for the table if it has no such key.
    std::string placeOf(const std::string& key) const;
    [[noreturn]] void fail(const std::string& key, const std::string& cause) const;

private:
    struct Value;  // the library's header is slow to compile, so only one file includes it

    TomlTable(std::string file, std::shared_ptr<const Value> value) noexcept
        : file_{std::move(file)}, value_{std::move(value)} {}

    template <typename T>
    T get(const std::string& key, const char* kind) const;

    std::string file_;
    std::shared_ptr<const Value> value_;
};

/// `text` as a TOML string.
std::string tomlString(const std::string& text);

}  // namespace eddy::lab
