#include "race.hpp"

#include <deque>
#include <optional>

namespace eddy::ch08 {

// lab: begin code
namespace {

std::vector<SocketAddress> alternating(const std::vector<SocketAddress>& addresses) {
    std::array<std::deque<SocketAddress>, 2> families;
    for (const SocketAddress& address : addresses) {
        families.at(address.family() == addresses.front().family() ? 0 : 1).push_back(address);
    }
    std::vector<SocketAddress> order;
    for (std::size_t turn = 0; order.size() < addresses.size(); ++turn) {
        if (auto& family = families.at(turn % 2); !family.empty()) {
            order.push_back(family.front());
            family.pop_front();
        }
    }
    return order;
}

/// Only the loop touches it. Its listeners keep it alive.
struct Race : std::enable_shared_from_this<Race> {
    Race(EventExecutor& executor, std::vector<SocketAddress> order, Duration delay, Dial dialler)
        : loop{executor.shared_from_this()},
          addresses{std::move(order)},
          stagger{delay},
          dial{std::move(dialler)} {}

    void startNext() {
        stopTimer();
        if (started == addresses.size() || won.future().isDone()) {
            return;
        }
        const std::size_t index = started++;
        timer = loop->schedule([self = shared_from_this()] { self->startNext(); }, stagger);
        try {
            watch(index, dial(addresses[index]));
        } catch (...) {
            onFailure(index, std::current_exception());
        }
    }

    void watch(std::size_t index, const ChannelFuture& attempt) {
        attempts.push_back(attempt);
        attempt.addListener([self = shared_from_this(), index](const ChannelFuture& ended) {
            detail::invokeLater(*self->loop, [self, index, ended] {
                if (!ended.isSuccess()) {
                    self->onFailure(index, ended.cause());
                } else if (!self->won.trySuccess(ended.channel())) {
                    ended.channel()->close();
                }
            });
        });
    }

    void onFailure(std::size_t index, const std::exception_ptr& cause) {
        firstCause = index == 0 ? cause : firstCause;
        if (++failed == addresses.size()) {
            won.tryFailure(firstCause);
        }
        startNext();
    }

    void stopTimer() const {
        if (timer) {
            timer->cancel();
        }
    }

    void finish() {
        stopTimer();
        for (const ChannelFuture& attempt : std::exchange(attempts, {})) {
            attempt.cancel();
        }
    }

    std::shared_ptr<EventExecutor> loop;
    std::vector<SocketAddress> addresses;
    Duration stagger;
    Dial dial;
    Promise<std::shared_ptr<Channel>> won{*loop};
    std::vector<ChannelFuture> attempts;
    std::optional<Future<void>> timer;
    std::exception_ptr firstCause;
    std::size_t started = 0;
    std::size_t failed = 0;
};

}  // namespace

Future<std::shared_ptr<Channel>> race(EventExecutor& loop,
                                      const std::vector<SocketAddress>& addresses, Duration stagger,
                                      Dial dial) {
    if (addresses.empty()) {
        throw std::invalid_argument{"a race needs an address"};
    }
    const auto state =
        std::make_shared<Race>(loop, alternating(addresses), stagger, std::move(dial));
    state->won.setCancellable(true);
    state->won.future().addListener([state](const auto&) { state->finish(); });
    state->startNext();
    return state->won.future();
}
// lab: end code

}  // namespace eddy::ch08
