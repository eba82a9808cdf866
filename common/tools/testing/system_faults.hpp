#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <vector>

namespace eddy::testing {

enum class Call : std::uint8_t {
    Accept,
    Bind,
    Close,
    Connect,
    EpollCreate,
    EpollCtl,
    EpollWait,
    EventFd,
    EventFdRead,
    EventFdWrite,
    GetAddrInfo,  // its errors are EAI_ codes
    GetSockName,
    GetSockOpt,
    Ioctl,
    Listen,
    Recv,
    Send,
    SendMsg,
    SetSockOpt,
    Shutdown,
    Socket,
    StartThread,
};

/// How often the process has made `call`.
std::size_t callCount(Call call);

/// While it lives, the next calls of one kind fail, one with each of `errors` in turn. An error
/// of 0 lets that call through.
class FailingCalls {
public:
    FailingCalls(Call call, const std::vector<int>& errors);
    FailingCalls(const FailingCalls&) = delete;
    FailingCalls& operator=(const FailingCalls&) = delete;
    ~FailingCalls();

    /// Whether every error has been given out.
    bool spent() const;

private:
    Call call_;
};

/// While it lives, no read or write moves more than `most` bytes.
class ShortCalls {
public:
    explicit ShortCalls(std::size_t most);
    ShortCalls(const ShortCalls&) = delete;
    ShortCalls& operator=(const ShortCalls&) = delete;
    ~ShortCalls();
};

/// While it lives, `lookUp` stands in for the name service: it gives the numeric hosts for a
/// name, or none if the name is unknown. It runs on the thread that asks, and may block.
class FakeNames {
public:
    using LookUp = std::function<std::vector<std::string>(const std::string& name)>;

    explicit FakeNames(LookUp lookUp);
    FakeNames(const FakeNames&) = delete;
    FakeNames& operator=(const FakeNames&) = delete;
    ~FakeNames();
};

// For wrapped_calls.cpp, which stands between the library and the system.

/// Counts a call, and says whether it should fail. If so, errno is set.
bool fails(Call call);
std::size_t mostBytesInACall();
FakeNames::LookUp fakeLookUp();

}  // namespace eddy::testing
