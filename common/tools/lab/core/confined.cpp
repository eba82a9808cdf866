#include "lab/core/confined.hpp"

#include <grp.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>

#include <eddy/errors.hpp>

#include "lab/core/process_table.hpp"
#include "lab/core/sandbox.hpp"
#include "process/process.hpp"

namespace eddy::lab {
namespace {

constexpr std::size_t kMebibyte = std::size_t{1} << 20U;
constexpr std::size_t kMostThreads = 256;

/// A number that no account has, and that two graders at once are unlikely to share.
uid_t strangerId() {
    return ::geteuid() == 0 ? 61'000 + (static_cast<uid_t>(::getpid()) % 4000) : ::geteuid();
}

/// In the child. If a limit cannot be set, nothing runs.
void require(int result, const char* call) {
    if (result != 0) {
        std::perror(call);
        ::_exit(EXIT_FAILURE);
    }
}

void cap(decltype(RLIMIT_CORE) resource, rlim_t most) {
    rlimit limit{};
    require(::getrlimit(resource, &limit), "getrlimit");
    limit.rlim_cur = limit.rlim_max = std::min(most, limit.rlim_max);
    require(::setrlimit(resource, &limit), "setrlimit");
}

void become(uid_t user) {
    require(::prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0), "prctl");
    if (user != ::geteuid()) {
        require(::setgroups(0, nullptr), "setgroups");
        require(::setgid(user), "setgid");
        require(::setuid(user), "setuid");
    }
}

support::Command commandFor(const std::vector<std::string>& words, const fs::path& folder,
                            const Confinement& limits, bool inSandbox) {
    support::Command command{.words = words, .directory = folder, .mergeErrors = true};
    const uid_t user = strangerId();
    if (limits.stranger) {
        if (::chown(folder.c_str(), user, static_cast<gid_t>(-1)) != 0) {
            detail::throwErrno("chown", folder.string());
        }
        command.words.insert(
            command.words.begin(),
            {"env", "-i", "PATH=" + support::environmentValue("PATH"), "TMPDIR=."});
    }
    if (inSandbox) {
        const std::vector<std::string> sandbox = sandboxWords(absolute(folder), limits.readable);
        command.words.insert(command.words.begin(), sandbox.begin(), sandbox.end());
    }
    // The kernel counts a user's threads in all processes.
    command.prepare = [limits, user, threads = threadsOf(user) + kMostThreads] {
        cap(RLIMIT_CORE, 0);
        cap(RLIMIT_FSIZE, limits.fileSize * kMebibyte);
        if (limits.stranger) {
            cap(RLIMIT_NPROC, threads);
            become(user);
        }
    };
    return command;
}

Ending supervise(const support::Process& process, const Confinement& limits) {
    using namespace std::chrono;
    const TimePoint deadline = steady_clock::now() + limits.time;
    while (true) {
        if (const std::optional<int> status = process.wait(milliseconds{50})) {
            const std::string size = std::to_string(limits.fileSize);
            return {*status, status == 128 + SIGXFSZ ? "it wrote more than " + size + " MiB" : ""};
        }
        if (steady_clock::now() > deadline) {
            const std::string length = std::to_string(ceil<seconds>(limits.time).count());
            return {.excess = limits.time > Duration::zero()
                                  ? "it was still running after " + length + " s"
                                  : "the time for this task had run out",
                    .ranOut = true};
        }
        // A limit on address space will not do, since the address sanitizer reserves terabytes.
        if (descendantsMemory() > limits.memory * kMebibyte) {
            return {.excess = "it used more than " + std::to_string(limits.memory) + " MiB"};
        }
    }
}

Ending run(const support::Command& command, const Confinement& limits) {
    ::prctl(PR_SET_CHILD_SUBREAPER, 1);  // so that a process which detaches itself stays ours
    const TimePoint start = std::chrono::steady_clock::now();
    Ending ending;
    {
        const support::Process process{command};
        ending = supervise(process, limits);
        process.signal(SIGKILL);
        ending.output = process.output();
    }
    endDescendants();
    ending.took = std::chrono::steady_clock::now() - start;
    return ending;
}

}  // namespace

bool hasSandbox() {
    static const bool kWorks = [] {
        const support::TemporaryFolder folder;
        const Confinement limits{
            .time = std::chrono::minutes{1}, .memory = 64, .fileSize = 1, .stranger = true};
        return run(commandFor({"true"}, folder.path(), limits, /*inSandbox=*/true), limits)
            .succeeded();
    }();
    return kWorks;
}

Ending runConfined(const std::vector<std::string>& words, const fs::path& folder,
                   const Confinement& limits) {
    return run(commandFor(words, folder, limits, limits.stranger && hasSandbox()), limits);
}

}  // namespace eddy::lab
