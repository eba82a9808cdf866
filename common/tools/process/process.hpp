#pragma once

#include <sys/types.h>

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include <eddy/clock.hpp>
#include <eddy/detail/file_descriptor.hpp>

namespace eddy::support {

/// An environment variable, or `otherwise` if it is empty or not set.
std::string environmentValue(const char* name, const char* otherwise = "");

struct Command {
    /// The program, which is looked for on the PATH, and its arguments. No shell reads them.
    std::vector<std::string> words;
    std::filesystem::path directory = ".";
    /// Whether standard error goes to `output()` too.
    bool mergeErrors = false;
    /// Runs in the child, just before the program replaces it.
    std::function<void()> prepare = [] {};
};

/// A child process in a group of its own, with no input and its output kept.
/// The destructor kills whatever is left of the group.
class Process {
public:
    explicit Process(const Command& command);
    Process(const Process&) = delete;
    Process& operator=(const Process&) = delete;
    ~Process();

    pid_t id() const noexcept { return id_; }
    void signal(int number) const noexcept;

    /// Its status as a shell gives it, with 128 + N for signal N, or nothing if it is still
    /// running after `limit`.
    std::optional<int> wait(Duration limit) const;

    /// What it has written so far.
    std::string output() const;
    std::string errors() const;

private:
    // Files in memory. A pipe that nobody was reading would block the child.
    detail::FileDescriptor output_;
    detail::FileDescriptor errors_;
    pid_t id_;
};

}  // namespace eddy::support
