#include "lab/core/process_table.hpp"

#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <fstream>
#include <limits>

#include "lab/core/text.hpp"

namespace eddy::lab {
namespace {

struct Entry {
    pid_t id = 0;
    pid_t parent = 0;
    uid_t user = 0;
    std::size_t threads = 0;
    std::size_t kibibytes = 0;
};

/// A process may end while we read. Its entry is then left incomplete.
Entry readEntry(const fs::path& folder) {
    Entry entry{.id = std::stoi(folder.filename())};
    std::ifstream status{folder / "status"};
    for (std::string key; status >> key;) {
        std::size_t resident = 0;
        if (key == "PPid:") {
            status >> entry.parent;
        } else if (key == "Uid:") {
            status >> entry.user;
        } else if (key == "Threads:") {
            status >> entry.threads;
        } else if (key == "RssAnon:" || key == "RssShmem:") {
            status >> resident;
        }
        entry.kibibytes += resident;
        status.ignore(std::numeric_limits<std::streamsize>::max(), '\n');
    }
    return entry;
}

std::vector<Entry> processTable() {
    std::vector<Entry> table;
    for (const auto& item : fs::directory_iterator{"/proc"}) {
        if (std::isdigit(item.path().filename().string().front()) != 0) {
            table.push_back(readEntry(item));
        }
    }
    return table;
}

std::size_t kibibytesBelow(pid_t parent, const std::vector<Entry>& table) {
    std::size_t total = 0;
    for (const Entry& entry : table) {
        if (entry.parent == parent) {
            total += entry.kibibytes + kibibytesBelow(entry.id, table);
        }
    }
    return total;
}

}  // namespace

std::size_t threadsOf(uid_t user) {
    std::size_t total = 0;
    for (const Entry& entry : processTable()) {
        total += entry.user == user ? entry.threads : 0;
    }
    return total;
}

std::size_t descendantsMemory() {
    return 1024 * kibibytesBelow(::getpid(), processTable());
}

void endDescendants() {
    while (true) {
        std::vector<Entry> children = processTable();
        std::erase_if(children, [](const Entry& entry) { return entry.parent != ::getpid(); });
        if (children.empty()) {
            return;
        }
        for (const Entry& child : children) {
            ::kill(child.id, SIGKILL);
        }
        for (const Entry& child : children) {
            ::waitpid(child.id, nullptr, 0);
        }
    }
}

}  // namespace eddy::lab
