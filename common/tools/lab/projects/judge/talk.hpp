#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include <eddy/detail/socket.hpp>

#include "server.hpp"

namespace eddy::judge {

/// The test's end of one connection with the server. Each step goes into the server's story, and
/// one that goes wrong fails the test.
class Talk {
public:
    /// Connects to the server.
    explicit Talk(Server& server, std::string name = "the client");

    /// Takes a connection that the server has made.
    Talk(Server& server, std::string name, detail::Socket socket);

    void send(std::string_view bytes);

    /// The same, but the server may close the connection meanwhile.
    void offer(std::string_view bytes);

    /// Sends each byte once the server has dealt with the one before.
    void dribble(std::string_view bytes);

    /// Sends as much as the kernel takes at once, and says how much that was.
    std::size_t sendSome(std::string_view bytes);

    void endOutput();
    void close();
    void reset();

    /// Exactly these bytes must come next.
    void expect(std::string_view bytes);

    /// The same, for the part of a long stream that starts at `offset`. Only the last is a step.
    void expectPart(std::string_view bytes, std::size_t offset, std::size_t total);

    /// Any `size` bytes, or any line with its "\n". A failure calls them `what`.
    std::string receive(std::size_t size, const std::string& what);
    std::string receiveLine(const std::string& what);

    /// Waits as `receive` does, but leaves the bytes to be received.
    std::string preview(std::size_t size, const std::string& what);

    /// Whatever has arrived so far, up to `most` bytes.
    std::string_view peek(std::size_t most);

    /// Nothing may come before the server rests.
    void expectSilence();

    /// What must come next is an orderly end of stream, a reset, or either.
    void expectEnd() { expectEnding(State::Ended); }
    void expectReset() { expectEnding(State::Reset); }
    void expectClosed();

    /// Waits for input or for the connection's end, and says whether it was the end.
    bool turnsOutClosed();

    bool hasEnded() const noexcept { return state_ != State::Open; }
    const detail::Socket& socket() const noexcept { return socket_; }
    int fd() const noexcept { return socket_.fd(); }
    const std::string& name() const noexcept { return name_; }
    Server& server() const noexcept { return *server_; }

private:
    enum class State : std::uint8_t { Open, Ended, Reset };

    void sendAll(std::string_view bytes);
    void readSome();
    /// Waits for more input. It is false if none can come, or none came in time.
    bool awaitMore();
    /// Waits for `bytes`, and says how many of them came.
    std::size_t awaitMatch(std::string_view bytes);
    std::string take(std::size_t size);
    void expectEnding(State ending);
    /// What has come, from byte `from` on, and what came after it.
    std::string findings(std::size_t from = 0) const;
    void note(const std::string& step) { server_->note(name_ + " " + step); }

    Server* server_;
    std::string name_;
    detail::Socket socket_;
    std::string input_;
    State state_ = State::Open;
    bool waitedInVain_ = false;
};

/// Connects `count` clients, and has each do `first` before the next one comes.
std::vector<Talk> crowdOf(Server& server, std::size_t count,
                          const std::function<void(Talk&)>& first);

}  // namespace eddy::judge
