#include "balancer.hpp"

#include <optional>
#include <utility>

namespace eddy::ch04 {

// lab: begin code
/// Only the boss touches it, so it needs no lock.
struct Balancer::Seats {
    detail::Transport* listener;
    Workers workers;
    std::size_t mostEach;
    std::vector<std::size_t> taken = std::vector<std::size_t>(workers.size());

    std::optional<std::size_t> emptiest() const {
        std::optional<std::size_t> best;
        for (std::size_t i = 0; i < workers.size(); ++i) {
            if (!workers[i]->isShuttingDown() && taken[i] < (best ? taken[*best] : mostEach)) {
                best = i;
            }
        }
        return best;
    }

    void askIfRoom() const {
        if (emptiest()) {
            listener->beginRead();
        }
    }
};

Balancer::Balancer(detail::Transport& listener, Workers workers, std::size_t mostEach)
    : seats_{std::make_shared<Seats>(Seats{&listener, std::move(workers), mostEach})} {}

void Balancer::start() {
    seats_->listener->setAutoRead(false);  // a pause would come too late for the rest of a batch
    seats_->askIfRoom();
}

void Balancer::adopt(detail::Transport& child) {
    const std::optional<std::size_t> worker = seats_->emptiest();
    if (!worker) {
        child.close();
        return;
    }
    ++seats_->taken[*worker];
    const auto freeSeat = [weak = std::weak_ptr{seats_}, worker] {
        if (const std::shared_ptr<Seats> seats = weak.lock()) {
            --seats->taken[*worker];
            seats->askIfRoom();
        }
    };
    child.closeFuture().addListener(
        [boss = seats_->listener->loop()->shared_from_this(), freeSeat](const Future<void>&) {
            detail::invokeLater(*boss, freeSeat);
        });
    child.registerChannel(*seats_->workers[*worker]);
    seats_->askIfRoom();
}
// lab: end code

}  // namespace eddy::ch04
