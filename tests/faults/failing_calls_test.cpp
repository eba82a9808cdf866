// Each system call that the library makes fails in turn, with each error of its manual page.

#include <netdb.h>

#include "exchange.hpp"

namespace eddy::testing {
namespace {

struct Faults {
    Call call;
    std::string name;
    std::vector<int> errors;
};

const std::vector<Faults>& allFaults() {
    const std::vector<int> send{EACCES, EAGAIN,   EALREADY, EBADF,      ECONNRESET, EDESTADDRREQ,
                                EFAULT, EINTR,    EINVAL,   EISCONN,    EMSGSIZE,   ENOBUFS,
                                ENOMEM, ENOTCONN, ENOTSOCK, EOPNOTSUPP, EPIPE,      ETIMEDOUT};
    const std::vector<int> option{EBADF, EFAULT, EINVAL, ENOPROTOOPT, ENOTSOCK};
    static const std::vector<Faults> kAll{
        {Call::Accept,
         "accept4",
         {EAGAIN,       EBADF,       ECONNABORTED, EFAULT,          EINTR,           EINVAL,
          EMFILE,       ENFILE,      ENOBUFS,      ENOMEM,          ENOTSOCK,        EOPNOTSUPP,
          EPERM,        EPROTO,      ENETDOWN,     ENOPROTOOPT,     EHOSTDOWN,       ENONET,
          EHOSTUNREACH, ENETUNREACH, ENOSR,        ESOCKTNOSUPPORT, EPROTONOSUPPORT, ETIMEDOUT}},
        {Call::Bind, "bind", {EACCES, EADDRINUSE, EADDRNOTAVAIL, EBADF, EINVAL, ENOTSOCK}},
        {Call::Close, "close", {EBADF, EINTR, EIO, ENOSPC, EDQUOT}},
        {Call::Connect,
         "connect",
         {EACCES, EPERM, EADDRINUSE, EADDRNOTAVAIL, EAFNOSUPPORT, EAGAIN, EALREADY, EBADF,
          ECONNREFUSED, EFAULT, EINTR, EISCONN, ENETUNREACH, ENOTSOCK, EPROTOTYPE, ETIMEDOUT}},
        {Call::EpollCreate, "epoll_create1", {EINVAL, EMFILE, ENFILE, ENOMEM}},
        {Call::EpollCtl,
         "epoll_ctl",
         {EBADF, EEXIST, EINVAL, ELOOP, ENOENT, ENOMEM, ENOSPC, EPERM}},
        {Call::EpollWait, "epoll_wait", {EBADF, EFAULT, EINTR, EINVAL}},
        {Call::EventFd, "eventfd", {EINVAL, EMFILE, ENFILE, ENODEV, ENOMEM}},
        {Call::EventFdRead, "eventfd_read", {EAGAIN}},
        {Call::EventFdWrite, "eventfd_write", {EAGAIN}},
        {Call::GetAddrInfo,
         "getaddrinfo",
         {EAI_ADDRFAMILY, EAI_AGAIN, EAI_BADFLAGS, EAI_FAIL, EAI_FAMILY, EAI_MEMORY, EAI_NODATA,
          EAI_NONAME, EAI_SERVICE, EAI_SOCKTYPE, EAI_SYSTEM}},
        {Call::GetSockName, "getsockname", {EBADF, EFAULT, EINVAL, ENOBUFS, ENOTSOCK}},
        {Call::GetSockOpt, "getsockopt", option},
        {Call::Ioctl, "ioctl", {EBADF, EFAULT, EINVAL, ENOTTY}},
        {Call::Listen, "listen", {EADDRINUSE, EBADF, ENOTSOCK, EOPNOTSUPP}},
        {Call::Recv,
         "recv",
         {EAGAIN, EBADF, ECONNREFUSED, ECONNRESET, EFAULT, EINTR, EINVAL, ENOMEM, ENOTCONN,
          ENOTSOCK, ETIMEDOUT}},
        {Call::Send, "send", send},
        {Call::SendMsg, "sendmsg", send},
        {Call::SetSockOpt, "setsockopt", option},
        {Call::Shutdown, "shutdown", {EBADF, EINVAL, ENOTCONN, ENOTSOCK}},
        {Call::Socket,
         "socket",
         {EACCES, EAFNOSUPPORT, EINVAL, EMFILE, ENFILE, ENOBUFS, ENOMEM, EPROTONOSUPPORT}},
        {Call::StartThread, "thread", {EAGAIN, EINVAL, EPERM}},
    };
    return kAll;
}

/// Plays the exchange with calls that go through `passed` times, and then fail `failed` times.
/// Returns whether it came to the first failure.
bool survives(const Faults& faults, int error, std::size_t passed, std::size_t failed) {
    const std::string cause = faults.call == Call::GetAddrInfo
                                  ? ::gai_strerror(error)
                                  : std::system_category().message(error);
    INFO(faults.name, " number ", passed + 1, " fails ", failed, " times with: ", cause);
    const std::string request = pattern(1000);
    const std::size_t descriptors = openDescriptors();
    const std::size_t callsBefore = callCount(faults.call);

    std::vector<int> errors(passed, 0);
    errors.insert(errors.end(), failed, error);
    std::optional<FailingCalls> failing{std::in_place, faults.call, errors};
    const Outcome outcome = exchange(request);
    failing.reset();

    CAPTURE(outcome.reports);
    CHECK(request.starts_with(outcome.echoed));
    if (outcome.echoed != request) {
        CHECK(contains(outcome.reports, cause));
        CHECK(contains(outcome.reports,
                       faults.call == Call::GetAddrInfo ? "echo.test" : faults.name));
    }
    CHECK(openDescriptors() == descriptors);
    return callCount(faults.call) - callsBefore > passed;
}

TEST_CASE("with no fault, the exchange is whole and makes every call") {
    std::vector<std::size_t> before;
    for (const Faults& faults : allFaults()) {
        before.push_back(callCount(faults.call));
    }
    CHECK(exchange(pattern(1000)).echoed == pattern(1000));
    for (std::size_t i = 0; i < before.size(); ++i) {
        CAPTURE(allFaults()[i].name);
        CHECK(callCount(allFaults()[i].call) > before[i]);
    }
}

TEST_CASE("after one failed call, the library recovers or names the call and the error") {
    constexpr std::size_t kMostCalls = 24;  // a loop waits as often as it happens to
    for (const Faults& faults : allFaults()) {
        for (const int error : faults.errors) {
            for (std::size_t n = 0; n < kMostCalls && survives(faults, error, n, 1); ++n) {
            }
        }
    }
}

TEST_CASE("the same holds when a call keeps failing") {
    for (const Faults& faults : allFaults()) {
        // With these two out of action, a client can only wait. Chapters 03 and 04 test that.
        if (faults.call != Call::EpollWait && faults.call != Call::Accept) {
            for (std::size_t n = 0; survives(faults, faults.errors.back(), n, 1000); ++n) {
            }
        }
    }
}

TEST_CASE("short reads and writes lose nothing") {
    const std::string request = pattern(5000);
    for (const std::size_t most : {1U, 2U, 7U, 2499U, 2500U, 2501U}) {
        CAPTURE(most);
        const ShortCalls shortCalls{most};
        CHECK(exchange(request).echoed == request);
    }
}

}  // namespace
}  // namespace eddy::testing
