#pragma once

#include <array>
#include <atomic>
#include <map>
#include <mutex>
#include <random>

#include "testing/test.hpp"

namespace eddy::testing {

/// Seeded choices. One thread.
class Dice {
public:
    explicit Dice(std::uint64_t seed) : engine_{seed} {}

    std::size_t below(std::size_t limit) { return engine_() % limit; }
    bool oneIn(std::size_t times) { return below(times) == 0; }

private:
    std::mt19937_64 engine_;
};

/// The server sends records: a byte for the source, 4 for the size, and the next bytes of that
/// source's own copy of the pattern. Source 0 is the echo, and the others are meddling threads.
inline constexpr std::size_t kSources = 3;
inline constexpr std::size_t kRecordHeader = 5;

/// What the server's side knows of one connection. Any thread.
struct Account {
    std::atomic<std::size_t> read{0};
    std::array<std::atomic<std::size_t>, kSources> offered{};
    /// The bytes of writes that succeeded.
    std::array<std::atomic<std::size_t>, kSources> sent{};
    /// Whether another thread has ended it, so that its echo need not be whole.
    std::atomic<bool> cut{false};
    /// Whether that was by `shutdownOutput`, which does not wait for bytes that are unsent.
    std::atomic<bool> outputCut{false};
};

/// One round's records, which must balance at its end. Any thread.
class Books {
public:
    /// The account of the connection from `client`, which is made by whichever side asks first.
    std::shared_ptr<Account> accountOf(const SocketAddress& client) {
        const std::scoped_lock lock{mutex_};
        std::shared_ptr<Account>& account = accounts_[client.host()];
        return account = account ? account : std::make_shared<Account>();
    }

    void remember(Channel& channel) {
        const std::scoped_lock lock{mutex_};
        channels_.push_back(channel.weak_from_this());
    }

    std::ptrdiff_t liveChannels() {
        const std::scoped_lock lock{mutex_};
        return std::ranges::count(channels_, false, &std::weak_ptr<Channel>::expired);
    }

    /// Holds `future` to completing exactly once, and with a reason if it fails.
    template <typename SomeFuture>
    void track(const SomeFuture& future) {
        ++futures;
        future.addListener([this, calls = 0](const auto& done) mutable {
            require(++calls == 1 && done.isDone(), "a listener ran twice, or too early");
            require(!holds<std::future_error>(done.cause()), "a promise was dropped");
            ++completions;
        });
    }

    void require(bool holds, const char* otherwise) {
        if (!holds) {
            complaints.add(otherwise);
        }
    }

    Journal complaints;
    std::atomic<std::size_t> futures{0};
    std::atomic<std::size_t> completions{0};
    std::atomic<std::size_t> liveHandlers{0};
    std::atomic<bool> stopping{false};

private:
    std::mutex mutex_;
    std::map<std::string, std::shared_ptr<Account>> accounts_;
    std::vector<std::weak_ptr<Channel>> channels_;
};

}  // namespace eddy::testing
