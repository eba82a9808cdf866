#include "server.hpp"

#include <algorithm>
#include <future>

#include "process/files.hpp"

namespace eddy::testing {
namespace {

namespace fs = std::filesystem;

Command serveCommand(int chapter, Lines arguments) {
    arguments.insert(arguments.begin(), {"serve", "--port", "0"});
    if (isOnUring() && (chapter == 12 || chapter == 13)) {
        arguments.insert(arguments.end(), {"--transport", "uring"});
    }
    return demo(chapter, arguments);
}

SocketAddress announcedAddress(const Process& process) {
    waitUntil("the server had spoken",
              [&] { return contains(process.output(), "\n") || process.wait(0s); });
    constexpr std::string_view kLead = "listening on ";
    const std::string line = process.output();
    if (!line.starts_with(kLead)) {
        throw std::runtime_error{"the server said: " + line + process.errors()};
    }
    const std::size_t colon = line.rfind(':');
    return SocketAddress::parse(line.substr(kLead.size(), colon - kLead.size()),
                                static_cast<std::uint16_t>(std::stoi(line.substr(colon + 1))))
        .value();
}

/// The state of each loop's thread, and how often it has been switched out.
Lines threadStates(pid_t process) {
    Lines states;
    for (const auto& task : fs::directory_iterator{"/proc/" + std::to_string(process) + "/task"}) {
        for (const std::string& line : splitLines(readFile(task.path() / "status"))) {
            if (line.starts_with("State:") || contains(line, "ctxt_switches")) {
                states.push_back(line);
            }
        }
    }
    return states;
}

}  // namespace

bool isOnUring() {
    return environmentValue("TRANSPORT", "epoll") == "uring";
}

Command demo(int chapter, const Lines& arguments) {
    const std::string prefix = (chapter < 10 ? "ch0" : "ch") + std::to_string(chapter) + "-";
    for (const auto& file : fs::directory_iterator{EDDY_BINARY_DIR "/bin"}) {
        if (file.path().filename().string().starts_with(prefix)) {
            Command command{{file.path()}};
            command.words.insert(command.words.end(), arguments.begin(), arguments.end());
            return command;
        }
    }
    throw std::runtime_error{"no demo is named " + prefix};
}

Server::Server(int chapter, Lines arguments)
    : Server{serveCommand(chapter, std::move(arguments))} {}

Server::Server(const Command& command)
    : process_{command},
      address_{announcedAddress(process_)},
      descriptorsAtRest_{openDescriptors(process_.id())} {}

void Server::awaitSleep() const {
    // A loop that spins is never seen asleep. One that keeps waking has been switched out again.
    Lines before;
    int unchanged = 0;
    waitUntil("the server slept", [&] {
        const Lines states = threadStates(process_.id());
        const bool running = std::ranges::count(states, "State:\tR (running)") > 0;
        unchanged = std::exchange(before, states) == states && !running ? unchanged + 1 : 0;
        return unchanged == 20;
    });
}

void Server::awaitNoConnections() const {
    waitUntil("the server had closed its connections",
              [this] { return openDescriptors(process_.id()) <= descriptorsAtRest_; });
}

void Server::checkMemoryUnder(std::size_t limit) const {
    const std::size_t peak = peakResidentBytes(process_.id());
    if constexpr (EDDY_SANITIZED != 0) {
        MESSAGE("peak memory with the sanitizer's own: ", peak);
    } else {
        CHECK(peak < limit);
    }
}

std::optional<int> Server::stop(int signal) {
    process_.signal(signal);
    return process_.wait(kPatience);
}

bool echoesToSlowReader(const SocketAddress& address, std::size_t size) {
    const std::string bytes = pattern(size);
    Peer client{address};
    const std::size_t sent = client.sendUntilStalled(bytes, size, 300ms);
    auto sender =
        std::async(std::launch::async, [&] { client.send(std::string_view{bytes}.substr(sent)); });
    const bool whole = client.receive(size) == bytes;
    sender.get();
    return whole;
}

}  // namespace eddy::testing
