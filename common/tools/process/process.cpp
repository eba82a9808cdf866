#include "process/process.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <thread>

#include <eddy/errors.hpp>

#include "process/files.hpp"

namespace eddy::support {
namespace {

using detail::FileDescriptor;

constexpr int kCannotRun = 127;

FileDescriptor memoryFile() {
    FileDescriptor file = FileDescriptor::from("memfd_create", ::memfd_create("out", MFD_CLOEXEC));
    ::fcntl(file.number(), F_SETFL, O_APPEND);  // several processes may write at once
    return file;
}

std::string contentsOf(const FileDescriptor& file) {
    return readFile("/proc/self/fd/" + std::to_string(file.number()));
}

pid_t start(const Command& command, int output, int errors) {
    std::vector<std::string> words = command.words;
    std::vector<char*> arguments;
    arguments.reserve(words.size() + 1);
    for (std::string& word : words) {
        arguments.push_back(word.data());
    }
    arguments.push_back(nullptr);

    const auto noInput = FileDescriptor::from("open", ::open("/dev/null", O_RDONLY | O_CLOEXEC));
    const pid_t child = ::fork();
    if (child < 0) {
        detail::throwErrno("fork");
    }
    ::setpgid(child, child);  // on both sides, so that it is done whichever runs first
    if (child > 0) {
        return child;
    }
    ::dup2(noInput.number(), STDIN_FILENO);
    ::dup2(output, STDOUT_FILENO);
    ::dup2(errors, STDERR_FILENO);
    if (::chdir(command.directory.c_str()) == 0) {
        std::signal(SIGINT, SIG_DFL);  // a shell has its background jobs ignore it
        command.prepare();
        ::prctl(PR_SET_PDEATHSIG, SIGKILL);
        ::execvp(arguments[0], arguments.data());
    }
    std::perror(arguments[0]);
    ::_exit(kCannotRun);
}

}  // namespace

std::string environmentValue(const char* name, const char* otherwise) {
    // NOLINTNEXTLINE(concurrency-mt-unsafe): nothing changes the environment
    const char* value = std::getenv(name);
    return value != nullptr && *value != '\0' ? value : otherwise;
}

Process::Process(const Command& command)
    : output_{memoryFile()},
      errors_{memoryFile()},
      id_{start(command, output_.number(), (command.mergeErrors ? output_ : errors_).number())} {}

Process::~Process() {
    // Only here is the child reaped, so until now its id cannot have become anyone else's.
    signal(SIGKILL);
    ::kill(id_, SIGKILL);  // it may have left its group
    ::waitpid(id_, nullptr, 0);
}

void Process::signal(int number) const noexcept {
    ::kill(-id_, number);
}

std::optional<int> Process::wait(Duration limit) const {
    const TimePoint deadline = Delay{limit}.after(std::chrono::steady_clock::now());
    while (true) {
        siginfo_t end{};
        ::waitid(P_PID, static_cast<id_t>(id_), &end, WEXITED | WNOHANG | WNOWAIT);
        if (end.si_pid != 0) {
            return end.si_code == CLD_EXITED ? end.si_status : 128 + end.si_status;
        }
        if (std::chrono::steady_clock::now() >= deadline) {
            return std::nullopt;
        }
        std::this_thread::sleep_for(std::chrono::milliseconds{2});
    }
}

std::string Process::output() const {
    return contentsOf(output_);
}

std::string Process::errors() const {
    return contentsOf(errors_);
}

}  // namespace eddy::support
