#include "audit.hpp"

#include <sys/stat.h>

#include <algorithm>
#include <fstream>
#include <set>
#include <sstream>

#include <eddy/detail/rebuild.hpp>

namespace eddy::ch03 {

// lab: begin code
namespace {

using detail::SelectionKey;
using detail::Selector;
using Kind = Finding::Kind;

struct Registration {
    int fd = -1;
    std::uint32_t mask = 0;
    std::uint64_t tag = 0;
    /// Whether `fd` still leads to the file that was registered, so that epoll_ctl can find it.
    bool isReachable = false;
};

std::vector<Registration> registrationsOf(const detail::Epoll& epoll) {
    std::vector<Registration> all;
    std::ifstream info{"/proc/self/fdinfo/" + std::to_string(epoll.fd())};
    for (std::string line; std::getline(info, line);) {
        if (!line.starts_with("tfd:")) {
            continue;
        }
        std::ranges::replace(line, ':', ' ');
        Registration& found = all.emplace_back();
        std::string label;
        ino_t inode = 0;
        std::istringstream{line} >> label >> found.fd >> std::hex >> label >> found.mask >> label >>
            found.tag >> label >> label >> label >> inode;
        struct stat status{};
        found.isReachable = ::fstat(found.fd, &status) == 0 && status.st_ino == inode;
    }
    return all;
}

struct Fault {
    Finding finding;
    SelectionKey key;
    bool isReachable = true;
};

/// Ghosts come first, since one may hold the place of a key that is missing.
std::vector<Fault> faultsOf(Selector& selector) {
    constexpr std::uint32_t kAlways = EPOLLERR | EPOLLHUP;
    std::vector<Fault> faults;
    std::set<std::uint64_t> present;
    for (const Registration& each : registrationsOf(selector.epoll())) {
        const SelectionKey key{selector, detail::KeyId::fromTag(each.tag)};
        if (!any(key.interestOps()) || key.fd() != each.fd || !each.isReachable) {
            faults.push_back({{Kind::Ghost, each.fd}, key, each.isReachable});
            continue;
        }
        present.insert(each.tag);
        if ((each.mask & ~kAlways) != toEpollMask(key.interestOps())) {
            faults.push_back({{Kind::WrongMask, each.fd}, key});
        }
    }
    for (const SelectionKey& key : selector.keys()) {
        if (any(key.interestOps()) && !present.contains(key.id().toTag())) {
            faults.push_back({{Kind::Missing, key.fd()}, key});
        }
    }
    return faults;
}

bool mendInPlace(detail::Epoll& epoll, const Fault& fault) {
    const std::uint32_t mask = toEpollMask(fault.key.interestOps());
    try {
        if (fault.finding.kind == Kind::Ghost) {
            epoll.remove(fault.finding.fd);
        } else if (fault.finding.kind == Kind::WrongMask) {
            epoll.modify(fault.finding.fd, mask, fault.key.id().toTag());
        } else {
            epoll.add(fault.finding.fd, mask, fault.key.id().toTag());
        }
        return true;
    } catch (const std::system_error&) {
        return false;
    }
}

}  // namespace

std::vector<Finding> audit(detail::Selector& selector) {
    std::vector<Finding> findings;
    for (const Fault& fault : faultsOf(selector)) {
        findings.push_back(fault.finding);
    }
    return findings;
}

Cure mend(detail::Selector& selector, const detail::SelectionKey& vital) {
    const std::vector<Fault> faults = faultsOf(selector);
    if (faults.empty()) {
        return Cure::NotNeeded;
    }
    // To remove an unreachable ghost by its number could remove that number's new owner.
    if (std::ranges::all_of(faults, [&selector](const Fault& fault) {
            return fault.isReachable && mendInPlace(selector.epoll(), fault);
        })) {
        return Cure::InPlace;
    }
    detail::rebuild(selector, vital);
    return Cure::Rebuilt;
}
// lab: end code

}  // namespace eddy::ch03
