#include "demo/app.hpp"

#include <charconv>
#include <cstdio>
#include <optional>

#include <CLI/CLI.hpp>

#include <eddy/trace.hpp>

#include "support/resources.hpp"
#include "support/screen.hpp"

namespace eddy::demo {
namespace {

constexpr int kUsageError = 2;
constexpr std::size_t kHighestPort = 65535;

/// Reads decimal only: CLI11's own conversion would take "010" as octal.
std::size_t wholeNumber(const std::string& flag, const std::string& text, std::size_t least,
                        std::size_t most) {
    std::size_t value = 0;
    const char* end = text.data() + text.size();
    const auto [stop, error] = std::from_chars(text.data(), end, value);
    if (error != std::errc{} || stop != end || value < least || value > most) {
        throw CLI::ValidationError{flag, "\"" + text + "\" is not a whole number from " +
                                             std::to_string(least) + " to " + std::to_string(most)};
    }
    return value;
}

void addFlag(CLI::App& command, const NumberFlag& flag) {
    const auto store = [flag](const std::string& text) {
        *flag.value = wholeNumber(flag.name, text, flag.least, flag.most);
    };
    CLI::Option* option = command.add_option_function<std::string>(flag.name, store, flag.help);
    option->type_name(std::to_string(flag.least) + ".." + std::to_string(flag.most));
    if (*flag.value >= flag.least && *flag.value <= flag.most) {
        option->default_str(std::to_string(*flag.value));
    }
}

void addFlag(CLI::App& command, const EndpointFlag& flag) {
    const auto store = [flag](const std::string& text) {
        const std::size_t colon = text.rfind(':');
        if (colon == std::string::npos || colon == 0) {
            throw CLI::ValidationError{flag.name, "\"" + text + "\" is not HOST:PORT"};
        }
        *flag.host = text.substr(0, colon);
        *flag.port = static_cast<std::uint16_t>(
            wholeNumber(flag.name + " port", text.substr(colon + 1), 1, kHighestPort));
    };
    command.add_option_function<std::string>(flag.name, store, flag.help)
        ->type_name("HOST:PORT")
        ->required();
}

void addFlag(CLI::App& command, const SwitchFlag& flag) {
    command.add_flag(flag.name, *flag.value, flag.help);
}

void addFlag(CLI::App& command, const PathFlag& flag) {
    const auto store = [flag](const std::string& text) {
        if (text.empty()) {
            throw CLI::ValidationError{flag.name, "the path is empty"};
        }
        *flag.value = text;
    };
    command.add_option_function<std::string>(flag.name, store, flag.help)->type_name("PATH");
}

void addFlag(CLI::App& command, const ChoiceFlag& flag) {
    command.add_option(flag.name, *flag.value, flag.help)
        ->check(CLI::IsMember{flag.choices})
        ->capture_default_str();
}

void addFlags(CLI::App& command, const std::vector<Flag>& flags) {
    for (const Flag& flag : flags) {
        std::visit([&command](const auto& kind) { addFlag(command, kind); }, flag);
    }
}

struct CommonFlags {
    bool serve = false;
    std::string host = "127.0.0.1";
    std::size_t port = 7000;
    std::string trace;
    std::size_t traceLimit = TraceOptions{}.limit;
};

/// Returns nothing if the command line only asked for help. Throws CLI::ParseError.
std::optional<CommonFlags> parse(const App& app, int argc, const char* const* argv) {
    CommonFlags flags;
    CLI::App command{app.title};
    CLI::App& serve = *command.add_subcommand("serve", "Run " + app.serves + " for real clients");
    for (CLI::App* mode : {&command, &serve}) {
        mode->add_option("--trace", flags.trace,
                         "Record what the loops do: .html, .json, .txt, or - for standard error")
            ->type_name("FILE");
        addFlag(*mode, NumberFlag{"--trace-limit", &flags.traceLimit, 1, 5'000'000,
                                  "The most events to record"});
    }
    addFlags(command, app.playFlags);
    serve.add_option("--host", flags.host, "Address to listen on")->capture_default_str();
    addFlag(serve, NumberFlag{"--port", &flags.port, 0, kHighestPort,
                              "Port to listen on; 0 picks a free one"});
    addFlags(serve, app.serveFlags);

    try {
        command.parse(argc, argv);
    } catch (const CLI::Success& help) {
        command.exit(help);
        return std::nullopt;
    }
    flags.serve = serve.parsed();
    for (const CLI::Option* given : command.parse_order()) {
        if (flags.serve && !given->get_name().starts_with("--trace")) {
            throw CLI::ValidationError{given->get_name(),
                                       "it is for the experiment, not for serve"};
        }
    }
    return flags;
}

void start(const App& app, const CommonFlags& flags) {
    support::raiseDescriptorLimit();
    std::optional<TraceFile> trace;
    if (!flags.trace.empty()) {
        trace.emplace(flags.trace, TraceOptions{.limit = flags.traceLimit});
    }
    if (flags.serve) {
        const auto port = static_cast<std::uint16_t>(flags.port);
        Serving serving{SocketAddress::resolve(flags.host, port).front()};
        app.serve(serving);
    } else {
        screen::title(app.title);
        app.play();
#ifdef EDDY_IN_LAB  // a workspace has no other chapter to go on to
        screen::next("`make trace` draws this run, and `make next` makes the next lab");
#else
        screen::next(app.next);
#endif
    }
    if (trace) {
        trace->finish();
    }
}

}  // namespace

int run(const App& app, int argc, const char* const* argv) noexcept {
    try {
        if (const auto flags = parse(app, argc, argv)) {
            start(app, *flags);
        }
        return EXIT_SUCCESS;
    } catch (const CLI::ParseError& error) {
        std::fprintf(stderr, "%s: %s (see --help)\n", program_invocation_short_name, error.what());
        return kUsageError;
    } catch (const std::exception& error) {
        std::fprintf(stderr, "%s: %s\n", program_invocation_short_name, error.what());
        return EXIT_FAILURE;
    }
}

NumberFlag workersFlag(std::size_t& workers) {
    return {"--workers", &workers, 1, 256, "Worker loops; twice the number of cores if not given"};
}

}  // namespace eddy::demo
