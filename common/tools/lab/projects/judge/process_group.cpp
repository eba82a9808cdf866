#include "process_group.hpp"

#include <sys/resource.h>
#include <unistd.h>

#include <cctype>
#include <cerrno>
#include <filesystem>
#include <fstream>
#include <string>

#include <eddy/errors.hpp>

namespace eddy::judge {
namespace {

std::string procFolder(pid_t process, const char* name) {
    return "/proc/" + std::to_string(process) + "/" + name + "/";
}

/// The entries whose names are numbers. A process may end while we look, and then has none.
std::vector<int> numbersIn(const std::string& folder) {
    std::vector<int> numbers;
    std::error_code gone;
    for (std::filesystem::directory_iterator item{folder, gone}, end; item != end;
         item.increment(gone)) {
        const std::string name = item->path().filename();
        if (std::isdigit(name.front()) != 0) {
            numbers.push_back(std::stoi(name));
        }
    }
    return numbers;
}

void addThread(Activity& activity, const std::string& folder) {
    ++activity.threads;
    std::ifstream status{folder + "/status"};
    for (std::string line; std::getline(status, line);) {
        const std::string value = line.substr(line.find('\t') + 1);
        if (line.starts_with("State:")) {
            activity.asleep &= value.starts_with('S') || value.starts_with('Z');
        } else if (line.starts_with("voluntary_ctxt_switches:")) {
            activity.sleeps += std::stoul(value);
        }
    }
}

}  // namespace

std::vector<pid_t> ProcessGroup::members() const {
    std::vector<pid_t> processes = numbersIn("/proc");
    std::erase_if(processes, [this](pid_t process) { return ::getpgid(process) != leader_; });
    return processes;
}

Activity ProcessGroup::activity() const {
    Activity activity;
    for (const pid_t process : members()) {
        const std::string folder = procFolder(process, "task");
        for (const int thread : numbersIn(folder)) {
            addThread(activity, folder + std::to_string(thread));
        }
    }
    return activity;
}

std::size_t ProcessGroup::descriptors() const {
    std::size_t count = 0;
    for (const pid_t process : members()) {
        count += numbersIn(procFolder(process, "fd")).size();
    }
    return count;
}

void ProcessGroup::capDescriptors() const {
    for (const pid_t process : members()) {
        const rlim_t open = numbersIn(procFolder(process, "fd")).size();
        const rlimit limit{.rlim_cur = open, .rlim_max = open};
        if (::prlimit(process, RLIMIT_NOFILE, &limit, nullptr) != 0 && errno != ESRCH) {
            detail::throwErrno("prlimit");
        }
    }
}

}  // namespace eddy::judge
