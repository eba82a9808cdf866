// Runs each `sh` block of the lessons and docs. A `text` block that follows one is part of its
// output, with the figures masked. It calls make, so `make check-lessons` runs it, not `make test`.

#include <csignal>
#include <deque>
#include <map>
#include <regex>

#include "page.hpp"
#include "process/files.hpp"
#include "process/process.hpp"

namespace eddy::testing {
namespace {

Lines masked(const Lines& lines) {
    const std::regex figure{R"(\[[#.]+\]|[0-9][0-9,.]*( (ns|us|ms|s|B|KiB|MiB|GiB)\b)?)"};
    const std::regex spaces{" +"};
    Lines result;
    for (const std::string& line : lines) {
        if (!trimmed(line).empty()) {
            const std::string plain = std::regex_replace(std::string{trimmed(line)}, figure, "N");
            result.push_back(std::regex_replace(plain, spaces, " "));
        }
    }
    return result;
}

/// The terminals of someone who follows one page. Servers stay up until the page ends. Each gets a
/// free port, which replaces the page's own in later commands.
class Terminals {
public:
    /// Returns what the script printed.
    std::string run(const Lines& lines) {
        std::string script;
        for (const std::string& line : lines) {
            script += line + "\n";
        }
        return script.starts_with("make serve") ? serve(script) : finish(script);
    }

private:
    Command shell(std::string script) const {
        for (const auto& [written, actual] : ports_) {
            script = std::regex_replace(script, std::regex{written}, actual);
        }
        return {.words = {"env", std::string{"BUILD="} + EDDY_BINARY_DIR, "bash", "-ec", script},
                .directory = kSourceRoot,
                .mergeErrors = true};
    }

    std::string finish(const std::string& script) const {
        const Process process{shell(script)};
        const std::optional<int> status = process.wait(10min);
        INFO(process.output());
        CHECK(status == 0);
        return process.output();
    }

    std::string serve(std::string script) {
        std::smatch match;
        const std::regex portFlag{"--port ([0-9]+)"};
        const std::string port = std::regex_search(script, match, portFlag) ? match.str(1) : "7000";
        script = std::regex_replace(script, portFlag, "");
        script = contains(script, "ARGS='")
                     ? std::regex_replace(script, std::regex{"ARGS='"}, "ARGS='--port 0 ")
                     : std::string{trimmed(script)} + " ARGS='--port 0'";

        const Process& server = servers_.emplace_back(shell(script));
        const std::regex announcement{"listening on .*:([0-9]+)\n"};
        std::string output;
        waitUntil("the server listened", [&] {
            output = server.output();
            return std::regex_search(output, match, announcement);
        });
        ports_["\\b" + port + "\\b"] = match.str(1);
        return output;
    }

    std::deque<Process> servers_;
    std::map<std::string, std::string> ports_;  // by a pattern for the page's own
};

TEST_CASE("each command works, and prints what its page shows" * doctest::skip()) {
    for (const Page& page : allPages()) {
        Terminals terminals;
        std::optional<Lines> output;
        for (const Block& block : page.blocks) {
            INFO(block.place);
            if (block.language == "sh") {
                output.reset();
                if (!block.notRun) {
                    output = masked(splitLines(terminals.run(block.lines)));
                }
            } else if (block.language == "text" && output && !block.notRun) {
                INFO("it printed ", *output);
                CHECK(firstMismatch(masked(block.lines), *output, "...").value_or("") == "");
            }
        }
    }
}

}  // namespace
}  // namespace eddy::testing
