#include "audit.hpp"

#include <unistd.h>

#include "spy.hpp"
#include "testing/test.hpp"

namespace eddy::testing {
namespace {

using ch03::Cure;

struct AuditFixture : SelectorFixture {
    AuditFixture() {
        for (int i = 0; i < 20; ++i) {  // so that slots and generations need more than one digit
            add("old", Ops::Read)->closeNow();
            add("healthy", i % 2 == 0 ? Ops::Read : Ops::None);
        }
        calls.take();
    }

    Lines findings() {
        constexpr std::array kNames{"ghost", "wrong mask", "missing"};
        Lines lines;
        for (const ch03::Finding& each : ch03::audit(selector)) {
            lines.push_back(about(kNames.at(static_cast<std::size_t>(each.kind)), each.fd));
        }
        std::ranges::sort(lines);
        return lines;
    }

    static std::string about(const std::string& kind, int fd) {
        return kind + " " + std::to_string(fd);
    }
    static int fdOf(const std::shared_ptr<Spy>& spy) { return spy->connection.ours.fd(); }

    /// Closes a socket before it cancels its key, while a duplicate keeps it alive.
    int makeGhost() {
        const auto victim = add("victim", Ops::Write);
        const int number = fdOf(victim);
        duplicates.emplace_back(::dup(number));
        victim->connection.ours.close();
        victim->key.cancel();
        return number;
    }

    /// It also checks that the cure was the one that it claims to be, and that it worked.
    Cure mend() {
        const std::size_t before = callCount(Call::EpollCreate);
        const Cure cure = ch03::mend(selector, vital->key);
        CHECK(callCount(Call::EpollCreate) - before == (cure == Cure::Rebuilt ? 1 : 0));
        CHECK(findings() == Lines{});
        return cure;
    }

    LogCapture log;
    std::vector<FileDescriptor> duplicates;
    std::shared_ptr<Spy> vital = add("vital", Ops::Read);
};

TEST_SUITE_BEGIN("audit");

TEST_CASE_FIXTURE(AuditFixture,
                  "an audit finds a ghost, and nothing in the healthy keys round it") {
    add("both", Ops::Read | Ops::Write);
    add("listener", Ops::Accept);
    CHECK(findings() == Lines{});
    CHECK(mend() == Cure::NotNeeded);
    const int ghost = makeGhost();
    const std::size_t before = callCount(Call::EpollCtl);
    CHECK(findings() == Lines{about("ghost", ghost)});
    CHECK(callCount(Call::EpollCtl) == before);
}

TEST_CASE_FIXTURE(AuditFixture, "a ghost whose number has been closed needs a rebuild") {
    makeGhost();
    CHECK(mend() == Cure::Rebuilt);
    CHECK(kernelEvents() == 0);
}

TEST_CASE_FIXTURE(AuditFixture, "a ghost is not confused with the key that has its number now") {
    const auto heir = std::make_shared<Spy>("heir", calls);
    const int number = makeGhost();
    duplicates.emplace_back(::dup2(fdOf(heir), number));
    selector.registerKey(number, heir).setInterestOps(Ops::Write);
    CHECK(findings() == Lines{about("ghost", number)});
    CHECK(mend() == Cure::Rebuilt);
    CHECK(pass() == Lines{"heir write"});
}

TEST_CASE_FIXTURE(AuditFixture,
                  "a registration that no key wants is removed in place, if its socket is open") {
    const auto cancelled = add("cancelled", Ops::Write);
    const auto paused = add("paused", Ops::None);
    {
        const FailingCalls failing{Call::EpollCtl, {ENOMEM}};
        cancelled->key.cancel();
    }
    selector.epoll().add(fdOf(paused), 0, paused->key.id().toTag());
    CHECK(std::ranges::is_permutation(
        findings(), Lines{about("ghost", fdOf(cancelled)), about("ghost", fdOf(paused))}));
    CHECK(mend() == Cure::InPlace);
}

TEST_CASE_FIXTURE(AuditFixture, "a mask with too much or too little is put right in place") {
    const auto a = add("A", Ops::Read);
    for (const std::uint32_t mask :
         std::array<std::uint32_t, 3>{EPOLLIN | EPOLLOUT, EPOLLIN | EPOLLET, 0}) {
        selector.epoll().modify(fdOf(a), mask, a->key.id().toTag());
        CHECK(findings() == Lines{about("wrong mask", fdOf(a))});
        CHECK(mend() == Cure::InPlace);
    }
}

TEST_CASE_FIXTURE(AuditFixture, "a key that the kernel lacks is added in place") {
    const auto a = add("A", Ops::Write);
    selector.epoll().remove(fdOf(a));
    CHECK(findings() == Lines{about("missing", fdOf(a))});
    CHECK(mend() == Cure::InPlace);
    CHECK(pass() == Lines{"A write"});
}

TEST_CASE_FIXTURE(AuditFixture,
                  "a socket under another key's tag is a ghost, and its own key is missing") {
    const auto a = add("A", Ops::Write);
    const auto b = add("B", Ops::Write);
    selector.epoll().modify(fdOf(a), EPOLLOUT, b->key.id().toTag());
    CHECK(findings() == Lines{about("ghost", fdOf(a)), about("missing", fdOf(a))});
    CHECK(mend() == Cure::InPlace);
}

TEST_CASE_FIXTURE(AuditFixture, "a key whose number leads to another socket now has left a ghost") {
    const auto a = add("A", Ops::Read);
    const Connection other = Connection::open();
    duplicates.emplace_back(::dup(fdOf(a)));
    ::dup2(other.ours.fd(), fdOf(a));
    CHECK(findings() == Lines{about("ghost", fdOf(a)), about("missing", fdOf(a))});
    CHECK(mend() == Cure::Rebuilt);
}

TEST_CASE_FIXTURE(AuditFixture, "if the kernel refuses a repair, there is a rebuild") {
    const auto a = add("A", Ops::Write);
    selector.epoll().remove(fdOf(a));
    const FailingCalls failing{Call::EpollCtl, {ENOMEM}};
    CHECK(mend() == Cure::Rebuilt);
    CHECK(pass() == Lines{"A write"});
}

TEST_SUITE_END();

}  // namespace
}  // namespace eddy::testing
