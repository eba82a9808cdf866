#pragma once

#include <exception>
#include <string>
#include <string_view>
#include <typeinfo>

namespace eddy {

/// An exception as one line, "Type: what()". Any thread.
std::string describe(const std::exception_ptr& error);

/// Whether `catch (const Exception&)` would catch `error`. Any thread.
template <typename Exception>
bool holds(const std::exception_ptr& error) noexcept {
    try {
        if (error) {
            std::rethrow_exception(error);
        }
        return false;
    } catch (const Exception&) {
        return true;
    } catch (...) {
        return false;
    }
}

namespace detail {

/// Throws std::system_error for `errno`, naming the call and what it was called on.
[[noreturn]] void throwErrno(std::string_view call, std::string_view subject = {});

/// A type's name as it is written in source, without its namespaces.
std::string typeName(const std::type_info& type);

}  // namespace detail
}  // namespace eddy
