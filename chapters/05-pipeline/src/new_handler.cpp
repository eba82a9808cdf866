#include <map>
#include <mutex>
#include <typeindex>

#include <eddy/detail/new_handler.hpp>
#include <eddy/errors.hpp>

namespace eddy::detail {

const std::string& firstNameOf(const std::type_info& type) {
    static std::mutex mutex;
    // Never destroyed: a loop may still be closing its channels while the program exits.
    static auto& names = *new std::map<std::type_index, std::string>;

    const std::scoped_lock lock{mutex};
    std::string& name = names[type];
    if (name.empty()) {
        name = typeName(type) + "#0";
    }
    return name;
}

}  // namespace eddy::detail
