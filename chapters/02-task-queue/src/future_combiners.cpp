#include <algorithm>
#include <atomic>
#include <stdexcept>
#include <utility>

#include <eddy/future_combiners.hpp>

namespace eddy::detail {
namespace {

/// What the listeners of one `whenAll` share.
class Countdown {
public:
    Countdown(FutureStates states, Promise<void> all)
        : states_{std::move(states)}, all_{std::move(all)}, pending_{states_.size()} {}

    void oneIsDone() {
        if (--pending_ > 0) {
            return;
        }
        const auto failed = std::ranges::find_if(states_, [](const auto& state) {
            return state->outcome() != FutureState::Outcome::Success;
        });
        if (failed == states_.end()) {
            all_.trySuccess();
        } else {
            sharedState(all_.future()).failLike(**failed);
        }
    }

private:
    const FutureStates states_;
    const Promise<void> all_;
    std::atomic<std::size_t> pending_;
};

/// A listener that `whenAny` has added, and will take back.
struct Entrant {
    std::weak_ptr<FutureState> state;
    FutureState::ListenerPlace place;
};

void withdrawAll(const std::vector<Entrant>& entrants) {
    for (const Entrant& entrant : entrants) {
        if (const auto state = entrant.state.lock()) {
            state->removeListener(entrant.place);
        }
    }
}

}  // namespace

Future<void> allOf(const FutureStates& states) {
    const auto all = Promise<void>::unbound();
    if (states.empty()) {
        all.setSuccess();
        return all.future();
    }
    sharedState(all.future()).shareExecutorOf(*states.front());
    const auto countdown = std::make_shared<Countdown>(states, all);
    for (const auto& state : states) {
        state->addListener([countdown](const auto&) { countdown->oneIsDone(); });
    }
    return all.future();
}

Future<std::size_t> firstOf(const FutureStates& states) {
    if (states.empty()) {
        throw std::invalid_argument{"whenAny of no futures would never complete"};
    }
    const auto first = Promise<std::size_t>::unbound();
    sharedState(first.future()).shareExecutorOf(*states.front());

    std::vector<Entrant> entrants;
    for (std::size_t i = 0; i < states.size(); ++i) {
        if (states[i]->outcome() != FutureState::Outcome::Pending) {
            first.trySuccess(i);  // its listener might have to wait for a busy executor
            break;
        }
        const auto win = [first, i](const auto&) { first.trySuccess(i); };
        entrants.push_back({states[i], states[i]->addListener(win)});
    }
    // A loser may be pending for as long as the program runs, and be in one race after another.
    first.future().addListener(
        [entrants = std::move(entrants)](const auto&) { withdrawAll(entrants); });
    return first.future();
}

}  // namespace eddy::detail
