#pragma once

#include <cstddef>
#include <set>
#include <string>

#include <eddy/channel.hpp>

// What both versions of the login work with. It all belongs to one loop.
namespace eddy::ch15 {

/// Checks passwords, slowly, as a service on another machine would.
class Directory {
public:
    enum class LookUps : bool { CanBeWithdrawn, AlwaysFinish };

    Directory(Delay delay, LookUps lookUps) noexcept : delay_{delay}, lookUps_{lookUps} {}

    /// Whether `password` is right. Everybody's is their name backwards.
    Future<bool> check(EventLoop& loop, const std::string& name, const std::string& password);

    std::size_t pending() const noexcept { return pending_; }
    std::size_t answered() const noexcept { return answered_; }

private:
    Delay delay_;
    LookUps lookUps_;
    std::size_t pending_ = 0;
    std::size_t answered_ = 0;
};

struct Club {
    /// For each step of a login.
    Delay limit;
    Directory directory;
    std::multiset<std::string> online;
};

/// Has a name in `Club::online` for as long as it lives.
class Presence {
public:
    Presence(Club& club, const std::string& name)
        : club_{&club}, place_{club.online.insert(name)} {}
    Presence(const Presence&) = delete;
    Presence& operator=(const Presence&) = delete;
    ~Presence() { club_->online.erase(place_); }

private:
    Club* club_;
    std::multiset<std::string>::iterator place_;
};

/// Lines in, and strings out.
void addLineCodec(Channel& channel);

}  // namespace eddy::ch15
