#pragma once

#include <fcntl.h>
#include <poll.h>

#include <atomic>
#include <climits>
#include <list>
#include <map>

#include <eddy/detail/operation.hpp>

#include "testing/test.hpp"

namespace eddy::testing {

/// A Ring with a test for its kernel. Nothing completes until the test says so, and so it can play
/// in one pass what a real kernel does once in a million. It touches a request's memory as late as
/// a kernel could. Only the loop's thread may use it, but for `giveUp` and `isAsleep`.
class ScriptedRing final : public Ring {
public:
    /// A loop's first request is for its doorbell. That one is served here, and is never shown.
    explicit ScriptedRing(bool hasDoorbell = false) : awaitsDoorbell_{hasDoorbell} {}

    // What has been asked.

    /// The requests since the last look: "accept", "receive", "send abc", "send 5000B",
    /// "read 4 at 8", "writable", and "cancel" with one of those first words.
    Lines takeRequests() { return std::exchange(requests_, {}); }

    std::size_t running(std::string_view kind) const {
        return static_cast<std::size_t>(std::ranges::count(running_, kind, &Request::kind));
    }

    /// Rules of the Ring that have been broken, and buffers that have not come back.
    Lines complaints() const {
        Lines all = complaints_;
        if (!filled_.empty()) {
            all.emplace_back("a provided buffer was never given back");
        }
        return all;
    }

    // What the kernel does. Each is about the oldest running request of its kind, and is seen in
    // the next pass. `more` is false if a multishot request is to end there.

    /// A receive fills a buffer.
    void bring(std::string_view bytes, bool more = true) {
        const std::string& kept = filled_[++lastId_] = bytes;
        answer("receive", static_cast<int>(bytes.size()), more).buffer = {lastId_, kept};
    }

    /// The end of the stream, with an empty buffer, as some kernels have it.
    void bringEndInBuffer() { bring("", false); }

    /// An accept brings `socket`, which it gives away.
    void accept(Socket socket, bool more = true) {
        answer("accept", ::fcntl(socket.fd(), F_DUPFD_CLOEXEC, 0), more);
    }

    /// A send writes up to `most` of its bytes to its socket.
    void take(std::size_t most = SIZE_MAX) {
        const Request& send = *oldest("send");
        const std::string bytes = bytesIn(send.pieces).substr(0, most);
        REQUIRE(::send(send.fd, bytes.data(), bytes.size(), MSG_NOSIGNAL) == std::ssize(bytes));
        answer("send", static_cast<int>(bytes.size()));
    }

    /// The read at `offset` gets `bytes`, or the error in `result`.
    void fill(std::uint64_t offset, std::string_view bytes, std::optional<int> result = {}) {
        const auto read = std::ranges::find_if(running_, [offset](const Request& request) {
            return request.kind == "read" && request.offset == offset;
        });
        const bool isRunning = read != running_.end();
        REQUIRE_MESSAGE(isRunning, "no read at ", offset, " is running");
        REQUIRE(bytes.size() <= read->room.size());
        std::ranges::copy(bytes, read->room.begin());
        finish(read, result.value_or(static_cast<int>(bytes.size())), false);
    }

    /// Any other result, such as 0 or -ENOBUFS.
    Completion& answer(std::string_view kind, int result, bool more = false) {
        return finish(oldest(kind), result, more);
    }

    /// Until this is called, a cancel succeeds as soon as it is submitted. Afterwards the test must
    /// answer it, and end the request too.
    void holdCancels() noexcept { holdsCancels_ = true; }

    void answerCancel(int result) {
        REQUIRE_MESSAGE(!cancels_.empty(), "nothing has asked for a cancel");
        ready_.push_back({.operation = cancels_.front(), .result = result, .answersCancel = true});
        cancels_.pop_front();
    }

    /// The next `count` cancels that are not held find nothing, and their requests go on.
    void missCancels(int count) noexcept { misses_ = count; }

    /// From now on every request ends at once, so that the loop can stop whatever it was doing.
    void giveUp() noexcept { hasGivenUp_ = true; }

    bool isAsleep() const noexcept { return asleep_; }

    // The Ring.

    void start() override {}
    void acceptAll(Operation& operation, int fd) override { add({"accept", &operation, fd}); }
    void receiveAll(Operation& operation, int fd) override { add({"receive", &operation, fd}); }
    void awaitWritable(Operation& operation, int fd) override { add({"writable", &operation, fd}); }

    void send(Operation& operation, int fd, std::span<const iovec> pieces) override {
        CHECK_MESSAGE(pieces.size() <= IOV_MAX, "the kernel takes no more pieces than IOV_MAX");
        const std::string bytes = bytesIn(pieces);
        add({"send", &operation, fd, {pieces.begin(), pieces.end()}},
            " " + (bytes.size() > 40 ? std::to_string(bytes.size()) + "B" : bytes));
    }

    void read(Operation& operation, int fd, std::span<char> room, std::uint64_t offset) override {
        if (std::exchange(awaitsDoorbell_, false) || fd == doorbell_) {
            doorbell_ = fd;
            running_.push_back({"doorbell", &operation, fd, {}, room});
        } else {
            add({"read", &operation, fd, {}, room, offset},
                " " + std::to_string(room.size()) + " at " + std::to_string(offset));
        }
    }

    void cancel(Operation& operation) override {
        const auto target = std::ranges::find(running_, &operation, &Request::operation);
        requests_.push_back("cancel " + (target == running_.end() ? "nothing" : target->kind));
        cancels_.push_back(&operation);
    }

    void giveBack(const FilledBuffer& buffer) noexcept override {
        if (const auto found = filled_.find(buffer.id); found != filled_.end()) {
            std::ranges::fill(found->second, '?');
            filled_.erase(found);
        } else {
            complaints_.emplace_back("a provided buffer was given back twice");
        }
    }

    std::span<const Completion> submit(Duration timeout) override {
        for (const Request& request : running_) {
            if (::fcntl(request.fd, F_GETFD) < 0) {
                complaints_.push_back("a descriptor was closed under its " + request.kind);
            }
        }
        serveCancels();
        serveDoorbell(ready_.empty() ? timeout : Duration::zero());
        delivered_ = std::exchange(ready_, {});
        return delivered_;
    }

private:
    struct Request {
        std::string kind;
        Operation* operation;
        int fd;
        std::vector<iovec> pieces;
        std::span<char> room;
        std::uint64_t offset = 0;
    };
    using Place = std::list<Request>::iterator;

    static std::string bytesIn(std::span<const iovec> pieces) {
        std::string bytes;
        for (const iovec& piece : pieces) {
            bytes.append(static_cast<const char*>(piece.iov_base), piece.iov_len);
        }
        return bytes;
    }

    void add(Request request, const std::string& detail = {}) {
        if (std::ranges::count(running_, request.operation, &Request::operation) > 0 ||
            std::ranges::count(cancels_, request.operation) > 0) {
            complaints_.push_back("an operation that the kernel had was used for a " +
                                  request.kind);
        }
        requests_.push_back(request.kind + detail);
        running_.push_back(std::move(request));
    }

    Place oldest(std::string_view kind) {
        const auto found = std::ranges::find(running_, kind, &Request::kind);
        const bool isRunning = found != running_.end();
        REQUIRE_MESSAGE(isRunning, "the test completes a ", kind, ", and the ring has none");
        return found;
    }

    Completion& finish(Place request, int result, bool more) {
        bytesIn(request->pieces);  // the address sanitizer sees if they have been freed
        if (result < 0) {
            std::ranges::fill(request->room, '?');
        }
        ready_.push_back({.operation = request->operation, .result = result, .more = more});
        if (!more) {
            running_.erase(request);
        }
        return ready_.back();
    }

    void serveCancels() {
        while (!cancels_.empty() && (!holdsCancels_ || hasGivenUp_)) {
            const auto target = std::ranges::find(running_, cancels_.front(), &Request::operation);
            const bool isFound = target != running_.end() && misses_-- <= 0;
            answerCancel(isFound ? 0 : -ENOENT);
            if (isFound) {
                finish(target, -ECANCELED, false);
            }
        }
        for (auto next = running_.begin(); hasGivenUp_ && next != running_.end();) {
            if (const auto request = next++; request->kind != "doorbell") {
                finish(request, -ECONNRESET, false);
            }
        }
    }

    void serveDoorbell(Duration timeout) {
        const auto bell = std::ranges::find(running_, "doorbell", &Request::kind);
        if (bell == running_.end()) {
            return;
        }
        asleep_ = timeout > Duration::zero();
        const bool rang = waitFor(doorbell_, POLLIN, std::min<Duration>(timeout, 1s));
        asleep_ = false;
        if (rang) {
            finish(bell, static_cast<int>(::read(doorbell_, bell->room.data(), bell->room.size())),
                   false);
        }
    }

    std::list<Request> running_;
    std::list<Operation*> cancels_;
    std::map<std::uint16_t, std::string> filled_;
    std::vector<Completion> ready_;
    std::vector<Completion> delivered_;
    Lines requests_;
    Lines complaints_;
    int doorbell_ = -1;
    int misses_ = 0;
    std::uint16_t lastId_ = 0;
    bool awaitsDoorbell_;
    bool holdsCancels_ = false;
    std::atomic<bool> hasGivenUp_{false};
    std::atomic<bool> asleep_{false};
};

}  // namespace eddy::testing
