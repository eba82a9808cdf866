#pragma once

#include "demo/app.hpp"
#include "transports.hpp"

namespace eddy::ch12 {

inline demo::ChoiceFlag transportFlag(std::string& transport) {
    demo::ChoiceFlag flag{"--transport", &transport, {}, "How the loops do their I/O"};
    for (const auto& [name, start] : transports()) {
        flag.choices.push_back(name);
    }
    return flag;
}

}  // namespace eddy::ch12
