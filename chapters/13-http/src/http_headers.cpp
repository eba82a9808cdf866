#include <algorithm>
#include <stdexcept>

#include <eddy/detail/http_syntax.hpp>
#include <eddy/detail/messages.hpp>
#include <eddy/http_headers.hpp>

namespace eddy {
namespace {

HttpHeaders::Field checkedField(std::string_view name, std::string_view value) {
    if (!detail::isToken(name)) {
        throw std::invalid_argument{detail::quote(name) + " cannot be the name of a header"};
    }
    if (!detail::isFieldValue(value)) {
        throw std::invalid_argument{"the value of the header " + std::string{name} +
                                    " has a line break or another control character"};
    }
    return {std::string{name}, std::string{detail::withoutBlanks(value)}};
}

auto isNamed(std::string_view name) noexcept {
    return [name](const HttpHeaders::Field& field) {
        return detail::equalsIgnoringCase(field.name, name);
    };
}

}  // namespace

HttpHeaders::HttpHeaders(std::initializer_list<Field> fields) {
    for (const auto& [name, value] : fields) {
        add(name, value);
    }
}

HttpHeaders& HttpHeaders::add(std::string_view name, std::string_view value) {
    Field field = checkedField(name, value);  // first, since either may be a view of another field
    if (fields_.empty()) {
        fields_.reserve(4);
    }
    fields_.push_back(std::move(field));
    return *this;
}

HttpHeaders& HttpHeaders::set(std::string_view name, std::string_view value) {
    Field field = checkedField(name, value);
    remove(field.name);
    fields_.push_back(std::move(field));
    return *this;
}

HttpHeaders& HttpHeaders::remove(std::string_view name) {
    const std::string kept{name};
    std::erase_if(fields_, isNamed(kept));
    return *this;
}

std::optional<std::string_view> HttpHeaders::get(std::string_view name) const noexcept {
    const auto found = std::ranges::find_if(fields_, isNamed(name));
    return found == fields_.end() ? std::nullopt : std::optional<std::string_view>{found->value};
}

std::vector<std::string_view> HttpHeaders::getAll(std::string_view name) const {
    std::vector<std::string_view> values;
    for (const Field& field : fields_) {
        if (isNamed(name)(field)) {
            values.emplace_back(field.value);
        }
    }
    return values;
}

std::size_t HttpHeaders::count(std::string_view name) const noexcept {
    return static_cast<std::size_t>(std::ranges::count_if(fields_, isNamed(name)));
}

bool HttpHeaders::containsValue(std::string_view name, std::string_view item) const {
    const auto isItem = [item](std::string_view each) {
        return detail::equalsIgnoringCase(each, item);
    };
    return std::ranges::any_of(fields_, [&](const Field& field) {
        return isNamed(name)(field) && std::ranges::any_of(detail::itemsOf(field.value), isItem);
    });
}

}  // namespace eddy
