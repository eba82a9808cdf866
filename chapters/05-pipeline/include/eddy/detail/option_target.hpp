#pragma once

#include <memory>
#include <stdexcept>

namespace eddy::detail {

/// The part of a channel that an option is about, if the channel has that kind of part.
template <typename Kind, typename Part>
Kind& optionTarget(const std::unique_ptr<Part>& part) {
    auto* target = dynamic_cast<Kind*>(part.get());
    if (target == nullptr) {
        throw std::invalid_argument{"it does not apply to this kind of channel"};
    }
    return *target;
}

}  // namespace eddy::detail
