#pragma once

#include <cstddef>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace eddy {

/// A message's header fields, in order. A name may come more than once, and its case is kept but
/// never matters. It has one owner at a time. A change ends any view of a value.
///
/// It holds only what can be sent. A name that is not a token, or a value with a control character
/// other than a tab, throws std::invalid_argument and changes nothing. So no value can end its line
/// and start another.
class HttpHeaders {
public:
    struct Field {
        std::string name;
        std::string value;
    };

    HttpHeaders() noexcept = default;
    HttpHeaders(std::initializer_list<Field> fields);

    /// Adds a field after the others. Blanks round the value are dropped.
    HttpHeaders& add(std::string_view name, std::string_view value);

    /// The same, in place of any that have this name.
    HttpHeaders& set(std::string_view name, std::string_view value);
    HttpHeaders& remove(std::string_view name);

    /// The first value with this name.
    std::optional<std::string_view> get(std::string_view name) const noexcept;
    std::vector<std::string_view> getAll(std::string_view name) const;
    std::size_t count(std::string_view name) const noexcept;
    bool contains(std::string_view name) const noexcept { return get(name).has_value(); }

    /// For a field that is a list, as in `Connection: keep-alive, Upgrade`: whether `item` is in
    /// it, in any case.
    bool containsValue(std::string_view name, std::string_view item) const;

    std::size_t size() const noexcept { return fields_.size(); }
    bool empty() const noexcept { return fields_.empty(); }
    std::vector<Field>::const_iterator begin() const noexcept { return fields_.begin(); }
    std::vector<Field>::const_iterator end() const noexcept { return fields_.end(); }

private:
    std::vector<Field> fields_;
};

}  // namespace eddy
