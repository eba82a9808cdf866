#pragma once

#include <functional>
#include <string>
#include <variant>
#include <vector>

#include <eddy/socket_address.hpp>

#include "demo/serving.hpp"

namespace eddy::demo {

/// A whole-number flag. The variable's value on entry is the default; one that is out of range
/// means that the flag has none.
struct NumberFlag {
    std::string name;
    std::size_t* value;
    std::size_t least;
    std::size_t most;
    std::string help;
};

/// A flag that takes no value.
struct SwitchFlag {
    std::string name;
    bool* value;
    std::string help;
};

/// A flag that must be given, as HOST:PORT.
struct EndpointFlag {
    std::string name;
    std::string* host;
    std::uint16_t* port;
    std::string help;
};

/// A flag that names a file or a folder. The variable stays as it is if the flag is not given.
struct PathFlag {
    std::string name;
    std::string* value;
    std::string help;
};

/// A flag that takes one of a few words. The variable's value on entry is the default.
struct ChoiceFlag {
    std::string name;
    std::string* value;
    std::vector<std::string> choices;
    std::string help;
};

using Flag = std::variant<NumberFlag, SwitchFlag, EndpointFlag, PathFlag, ChoiceFlag>;

/// One chapter's program: an experiment that plays by itself, and a server for real clients.
struct App {
    std::string title;

    std::vector<Flag> playFlags;
    std::function<void()> play;
    /// What to read or run afterwards.
    std::string next;

    std::string serves;
    std::vector<Flag> serveFlags;
    std::function<void(Serving&)> serve;
};

/// Reads the command line, runs `app` in the mode that it asks for, and returns the exit status.
int run(const App& app, int argc, const char* const* argv) noexcept;

/// `--workers`, which every server has from chapter 04 on.
NumberFlag workersFlag(std::size_t& workers);

}  // namespace eddy::demo
