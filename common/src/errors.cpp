#include <cxxabi.h>

#include <cerrno>
#include <cstdlib>
#include <memory>
#include <system_error>

#include <eddy/errors.hpp>

namespace eddy {

std::string describe(const std::exception_ptr& error) {
    if (!error) {
        return "no error";
    }
    try {
        std::rethrow_exception(error);
    } catch (const std::exception& exception) {
        return detail::typeName(typeid(exception)) + ": " + exception.what();
    } catch (...) {
        return "a thrown " + detail::typeName(*abi::__cxa_current_exception_type());
    }
}

namespace detail {

void throwErrno(std::string_view call, std::string_view subject) {
    const int error = errno;
    std::string what{call};
    if (!subject.empty()) {
        what.append(" ").append(subject);
    }
    throw std::system_error{error, std::system_category(), what};
}

std::string typeName(const std::type_info& type) {
    if (type == typeid(std::string)) {
        return "string";  // in full it is a template with three arguments
    }
    const std::unique_ptr<char, void (*)(void*)> demangled{
        abi::__cxa_demangle(type.name(), nullptr, nullptr, nullptr), std::free};
    const std::string_view full = demangled ? demangled.get() : type.name();

    // The name starts after the last "::" that is not inside template arguments.
    std::size_t start = 0;
    int depth = 0;
    for (std::size_t i = 0; i < full.size(); ++i) {
        depth += static_cast<int>(full[i] == '<') - static_cast<int>(full[i] == '>');
        if (depth == 0 && full[i] == ':') {
            start = i + 1;
        }
    }
    return std::string{full.substr(start)};
}

}  // namespace detail
}  // namespace eddy
