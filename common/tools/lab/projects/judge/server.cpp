#include "server.hpp"

#include <unistd.h>

#include <charconv>
#include <csignal>
#include <cstdlib>
#include <iostream>

#include <doctest/doctest.h>

#include "process/files.hpp"
#include "support/peer.hpp"

namespace eddy::judge {
namespace {

using namespace std::chrono_literals;

constexpr std::size_t kMostThreads = 32;
constexpr Duration kWatchTime = 300ms;
constexpr std::size_t kMostSleepsWhileWatched = 16;
constexpr std::size_t kMostOutput = 16384;

/// The port in a server's first line, or 0.
std::uint16_t announcedPort(const std::string& line) {
    const std::string start = "listening on 127.0.0.1:";
    std::uint16_t port = 0;
    if (line.starts_with(start)) {
        std::from_chars(line.data() + start.size(), line.data() + line.size(), port);
    }
    return line == start + std::to_string(port) + "\n" ? port : std::uint16_t{0};
}

std::string endingOf(int status) {
    if (status == 128 + SIGPIPE) {
        return "was killed by SIGPIPE";
    }
    if (status == 128 + SIGXFSZ) {
        return "was killed for printing too much";
    }
    return status > 128 ? "was killed by signal " + std::to_string(status - 128)
                        : "exited with status " + std::to_string(status);
}

/// Whatever runs the tests may ignore SIGPIPE, or have left descriptors open.
void forgetOurCaller() {
    std::signal(SIGPIPE, SIG_DFL);
    ::closefrom(STDERR_FILENO + 1);
}

}  // namespace

support::Command serverCommand(std::uint16_t port) {
    const std::string program = std::filesystem::is_regular_file("server")
                                    ? support::readFile("server")
                                    : support::environmentValue("SERVER", "build/server");
    return {.words = {std::filesystem::absolute(program), "--port", std::to_string(port)},
            .prepare = forgetOurCaller};
}

Server::Server(std::uint16_t port) : process_{serverCommand(port)} {
    note("the server is started with --port " + std::to_string(port));
    const std::string line = firstLine();
    address_ = support::loopback(announcedPort(line));
    if (address_.port() == 0 || (port != 0 && address_.port() != port)) {
        const std::string number = port == 0 ? "PORT" : std::to_string(port);
        fail("the server prints and flushes " + shown("listening on 127.0.0.1:" + number + "\n"),
             "its standard output has " + (line.empty() ? "nothing" : shown(line)));
    }
    note("the server prints " + shown(line));
}

std::string Server::firstLine() const {
    comesTo([this] { return process_.output().find('\n') != std::string::npos; });
    const std::string output = process_.output();
    const std::size_t end = output.find('\n');
    return end == std::string::npos ? output : output.substr(0, end + 1);
}

void Server::fail(const std::string& expected, const std::string& happened) const {
    // A program that dies has closed its sockets a moment before it has a status.
    const std::optional<int> status = process_.wait(100ms);
    const std::string ending = status ? "\n  the server " + endingOf(*status) : "";
    std::cout << process_.errors().substr(0, kMostOutput) << "\n" << std::flush;
    const std::string report =
        happened + "\nExpected: " + expected + "\nThe exchange:" + story_.text() + ending;
    FAIL(report);
    std::abort();  // FAIL does not return, but the compiler cannot tell
}

bool Server::comesTo(const std::function<bool()>& condition, Duration limit,
                     Duration between) const {
    const TimePoint deadline = support::now() + limit;
    while (!condition()) {
        if (support::now() > deadline || process_.wait(between)) {
            return condition();
        }
    }
    return true;
}

void Server::settle() const {
    comesTo([this] { return isAsleep(); }, 50ms);
}

bool Server::restsForAWhile() const {
    const Activity before = group_.activity();
    if (!before.asleep || process_.wait(kWatchTime)) {
        return false;
    }
    const Activity after = group_.activity();
    return after.asleep && after.sleeps <= before.sleeps + kMostSleepsWhileWatched;
}

void Server::expectRest() {
    if (!comesTo([this] { return restsForAWhile(); })) {
        fail("the server rests, since there is nothing that it can do",
             process_.wait(0s) ? "it ended" : "it kept running, or woke over 50 times a second");
    }
    note("the server rests");
}

void Server::expectFewThreads() const {
    if (const std::size_t threads = group_.activity().threads; threads > kMostThreads) {
        fail("the server has at most " + std::to_string(kMostThreads) + " threads",
             "it has " + std::to_string(threads));
    }
}

std::size_t Server::descriptors() const {
    comesTo([this] { return isAsleep(); }, 1s);
    return group_.descriptors();
}

void Server::expectDescriptorsBackTo(std::size_t count) {
    if (!comesTo([&] { return group_.descriptors() <= count; }) || process_.wait(0s)) {
        fail("the server goes back to the " + std::to_string(count) + " descriptors that it had",
             "it has " + std::to_string(group_.descriptors()));
    }
    note("the server is back to " + std::to_string(count) + " descriptors");
}

void Server::capDescriptors() {
    group_.capDescriptors();
    note("the server's limit on descriptors is lowered to what it has open");
}

void Server::whileStopped(const std::function<void()>& steps) {
    note("the server is stopped, as by Ctrl-Z");
    process_.signal(SIGSTOP);
    steps();
    note("the server is continued");
    process_.signal(SIGCONT);
}

void Server::expectCleanStopOn(int signal) {
    note(signal == SIGINT ? "the server is sent SIGINT" : "the server is sent SIGTERM");
    process_.signal(signal);
    if (const std::optional<int> status = process_.wait(kLongestWait); status != 0) {
        fail("the server exits with status 0", "it " + (status ? endingOf(*status) : "ran on"));
    }
}

}  // namespace eddy::judge
