#include "talk.hpp"

#include <poll.h>

#include <algorithm>
#include <array>

#include "support/peer.hpp"

namespace eddy::judge {
namespace {

/// Where two texts first differ, or else the length of the shorter.
std::size_t agreedLength(std::string_view one, std::string_view other) {
    const std::size_t size = std::min(one.size(), other.size());
    return one.substr(0, size) == other.substr(0, size)  // the quick way, for the usual case
               ? size
               : static_cast<std::size_t>(std::ranges::mismatch(one, other).in1 - one.begin());
}

}  // namespace

Talk::Talk(Server& server, std::string name, detail::Socket socket)
    : server_{&server}, name_{std::move(name)}, socket_{std::move(socket)} {
    socket_.set(detail::kTcpNoDelay, 1);
}

Talk::Talk(Server& server, std::string name)
    : Talk{server, std::move(name), detail::Socket::open(AF_INET)} {
    std::error_code error = socket_.startConnect(server.address());
    if (!error) {
        error = support::waitFor(fd(), POLLOUT, kLongestWait)
                    ? socket_.takeError()
                    : std::make_error_code(std::errc::timed_out);
    }
    if (error == std::errc::connection_reset) {
        state_ = State::Reset;  // it did connect
    } else if (error) {
        server.fail(name_ + " can connect", "connect: " + error.message());
    }
    note("connects");
}

void Talk::sendAll(std::string_view bytes) {
    while (!bytes.empty()) {
        if (!support::waitFor(fd(), POLLOUT, kLongestWait)) {
            server_->fail("the server reads what " + name_ + " sends",
                          "it stopped, with " + std::to_string(bytes.size()) + " bytes to go");
        }
        bytes.remove_prefix(sendSome(bytes));
    }
}

std::size_t Talk::sendSome(std::string_view bytes) {
    try {
        return socket_.write(bytes);
    } catch (const std::system_error& error) {
        server_->fail(name_ + " can send", "the connection is gone: " + error.code().message());
    }
}

void Talk::send(std::string_view bytes) {
    note("sends " + shown(bytes));
    sendAll(bytes);
}

void Talk::offer(std::string_view bytes) {
    note("sends " + shown(bytes));
    try {
        while (!bytes.empty() && support::waitFor(fd(), POLLOUT, kLongestWait)) {
            bytes.remove_prefix(socket_.write(bytes));
        }
    } catch (const std::system_error&) {
        state_ = State::Reset;
    }
}

void Talk::dribble(std::string_view bytes) {
    note("sends, a byte at a time, " + shown(bytes));
    for (const char& byte : bytes) {
        server_->settle();
        sendAll({&byte, 1});
    }
}

void Talk::endOutput() {
    note("ends its stream, and can still read");
    ::shutdown(fd(), SHUT_WR);  // if the connection is gone, the next read says so
}

void Talk::close() {
    note("closes");
    socket_.close();
}

void Talk::reset() {
    note("resets the connection");
    socket_.resetOnClose();
    socket_.close();
}

void Talk::readSome() {
    static std::array<char, 65536> buffer;
    try {
        const detail::ReadResult result = socket_.read(buffer);
        input_.append(buffer.data(), result.bytes);
        state_ = result.endOfStream && state_ == State::Open ? State::Ended : state_;
    } catch (const std::system_error&) {
        state_ = State::Reset;
    }
}

bool Talk::awaitMore() {
    const std::size_t had = input_.size();
    while (input_.size() == had && state_ == State::Open && !waitedInVain_) {
        waitedInVain_ = !support::waitFor(fd(), POLLIN, kLongestWait);
        readSome();
    }
    return input_.size() > had;
}

std::string_view Talk::peek(std::size_t most) {
    if (input_.size() < most) {
        readSome();
    }
    return std::string_view{input_}.substr(0, most);
}

std::string Talk::take(std::size_t size) {
    std::string bytes = input_.substr(0, size);
    input_.erase(0, size);
    note("receives " + shown(bytes));
    return bytes;
}

std::string Talk::findings(std::size_t from) const {
    const std::string_view bytes = std::string_view{input_}.substr(from);
    const std::string start = name_ + " received " + (bytes.empty() ? "" : shown(bytes));
    if (state_ == State::Open) {
        const std::string wait =
            waitedInVain_ ? " in " + std::to_string(kLongestWait.count()) + " s" : "";
        return start + (bytes.empty() ? "nothing" : "") + wait;
    }
    return start + (bytes.empty() ? "" : " and then ") +
           (state_ == State::Ended ? "the end of the stream" : "a reset");
}

std::size_t Talk::awaitMatch(std::string_view bytes) {
    while (input_.size() < bytes.size() && bytes.starts_with(input_) && awaitMore()) {
    }
    return agreedLength(input_, bytes);
}

void Talk::expect(std::string_view bytes) {
    if (const std::size_t agreed = awaitMatch(bytes); agreed < bytes.size()) {
        const std::size_t from = agreed < 24 ? 0 : agreed;  // or the difference might not show
        if (from > 0) {
            note("receives " + shown(bytes.substr(0, from)));
        }
        server_->fail(name_ + " receives " + shown(bytes.substr(from)), findings(from));
    }
    take(bytes.size());
}

void Talk::expectPart(std::string_view bytes, std::size_t offset, std::size_t total) {
    const std::string whole = std::to_string(total) + " bytes";
    if (const std::size_t agreed = awaitMatch(bytes); agreed < bytes.size()) {
        note("receives the first " + std::to_string(offset + agreed) + " of " + whole);
        server_->fail("the stream goes on with " + shown(bytes.substr(agreed)), findings(agreed));
    }
    input_.erase(0, bytes.size());
    if (offset + bytes.size() == total) {
        note("receives all " + whole);
    }
}

std::string Talk::preview(std::size_t size, const std::string& what) {
    while (input_.size() < size) {
        if (!awaitMore()) {
            server_->fail(name_ + " receives " + what, findings());
        }
    }
    return input_.substr(0, size);
}

std::string Talk::receive(std::size_t size, const std::string& what) {
    preview(size, what);
    return take(size);
}

std::string Talk::receiveLine(const std::string& what) {
    while (input_.find('\n') == std::string::npos) {
        if (!awaitMore()) {
            server_->fail(name_ + " receives " + what, findings());
        }
    }
    return take(input_.find('\n') + 1);
}

void Talk::expectSilence() {
    server_->expectRest();
    if (!peek(1).empty() || state_ != State::Open) {
        server_->fail(name_ + " receives nothing yet", findings());
    }
}

bool Talk::turnsOutClosed() {
    return input_.empty() && !awaitMore() && state_ != State::Open;
}

void Talk::expectClosed() {
    if (!turnsOutClosed()) {
        server_->fail("the server closes the connection of " + name_, findings());
    }
    note("finds its connection closed");
}

void Talk::expectEnding(State ending) {
    const std::string what = ending == State::Ended ? "the end of the stream" : "a reset";
    if (!turnsOutClosed() || state_ != ending) {
        server_->fail(name_ + " receives " + what, findings());
    }
    note("receives " + what);
}

std::vector<Talk> crowdOf(Server& server, std::size_t count,
                          const std::function<void(Talk&)>& first) {
    std::vector<Talk> crowd;
    crowd.reserve(count);
    while (crowd.size() < count) {
        first(crowd.emplace_back(server, "client " + std::to_string(crowd.size() + 1)));
    }
    return crowd;
}

}  // namespace eddy::judge
