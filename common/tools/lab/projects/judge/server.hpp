#pragma once

#include <cstdint>
#include <functional>
#include <string>

#include <eddy/socket_address.hpp>

#include "process/process.hpp"
#include "process_group.hpp"
#include "story.hpp"

namespace eddy::judge {

/// How long a test waits for something that ought to happen at once.
inline constexpr std::chrono::seconds kLongestWait{10};

/// Runs the program under test: the one that the file `server` names, or else SERVER, or else
/// build/server.
support::Command serverCommand(std::uint16_t port);

/// The program under test, from its first line to the end of the test.
class Server {
public:
    explicit Server(std::uint16_t port = 0);

    const SocketAddress& address() const noexcept { return address_; }

    /// Adds a step to the story that a failure tells.
    void note(std::string step) { story_.add(std::move(step)); }

    /// Ends the test, with the story and whatever the server has printed.
    [[noreturn]] void fail(const std::string& expected, const std::string& happened) const;

    /// Asks again and again, and says whether `condition` came to hold within `limit`.
    bool comesTo(const std::function<bool()>& condition, Duration limit = kLongestWait,
                 Duration between = std::chrono::milliseconds{1}) const;

    bool isAsleep() const { return group_.activity().asleep; }

    /// Lets it deal with what it has been sent. One that never sleeps gets only a moment.
    void settle() const;

    /// It must come to sleep, and wake at most 50 times a second.
    void expectRest();

    void expectFewThreads() const;

    /// How many it has open, once it has settled.
    std::size_t descriptors() const;
    void expectDescriptorsBackTo(std::size_t count);

    /// From now on it can open a descriptor only in place of one that it has closed.
    void capDescriptors();

    /// Keeps it from running during `steps`, so that it finds all that they did at once.
    void whileStopped(const std::function<void()>& steps);

    /// Sends SIGINT or SIGTERM, after which it must exit with status 0.
    void expectCleanStopOn(int signal);

private:
    std::string firstLine() const;
    bool restsForAWhile() const;

    support::Process process_;
    ProcessGroup group_{process_.id()};
    Story story_;
    SocketAddress address_;
};

}  // namespace eddy::judge
