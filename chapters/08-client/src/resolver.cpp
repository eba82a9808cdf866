#include <map>
#include <mutex>
#include <optional>

#include <eddy/detail/resolver.hpp>
#include <eddy/detail/thread.hpp>

namespace eddy::detail {
namespace {

struct Question {
    std::string host;
    std::uint16_t port;
    Promise<Addresses> answer;
};

class Resolver {
public:
    /// Returns a ticket for `withdraw`.
    std::uint64_t ask(Question question) {
        const std::scoped_lock lock{mutex_};
        if (threads_ < kMostThreads) {
            // Detached: a look-up cannot be interrupted, and no shutdown should wait for one.
            ::pthread_detach(startThread("resolver", [this] { work(); }));
            ++threads_;
        }
        waiting_.emplace(++lastTicket_, std::move(question));
        return lastTicket_;
    }

    void withdraw(std::uint64_t ticket) {
        const std::scoped_lock lock{mutex_};
        waiting_.erase(ticket);
    }

private:
    static constexpr int kMostThreads = 16;

    void work() {
        while (const std::optional<Question> question = takeOrRetire()) {
            try {
                question->answer.trySuccess(SocketAddress::resolve(question->host, question->port));
            } catch (...) {
                question->answer.tryFailure(std::current_exception());
            }
        }
    }

    std::optional<Question> takeOrRetire() {
        const std::scoped_lock lock{mutex_};
        if (waiting_.empty()) {
            --threads_;
            return std::nullopt;
        }
        return std::move(waiting_.extract(waiting_.begin()).mapped());
    }

    std::mutex mutex_;
    std::map<std::uint64_t, Question> waiting_;  // oldest first
    std::uint64_t lastTicket_ = 0;
    int threads_ = 0;
};

Resolver& resolver() {
    // Never destroyed: one of its threads may still be in a look-up when the program exits.
    static Resolver& instance = *new Resolver;
    return instance;
}

}  // namespace

Future<Addresses> resolveInBackground(EventExecutor& loop, std::string host, std::uint16_t port) {
    const Promise<Addresses> answer{loop};
    answer.setCancellable(true);
    const std::uint64_t ticket = resolver().ask({std::move(host), port, answer});
    answer.future().addListener(
        [ticket](const Future<Addresses>&) { resolver().withdraw(ticket); });
    return answer.future();
}

}  // namespace eddy::detail
