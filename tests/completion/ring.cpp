#include "ring.hpp"

#include <eddy/detail/single_thread_event_loop.hpp>

namespace eddy::testing {

using detail::Ops;

void Ring::attach() {
    key_.cancel();
    key_ = dynamic_cast<detail::SingleThreadEventLoop&>(*transport_->loop())
               .selector()
               .registerKey(transport_->fd(), {transport_->owner().keepAlive(), this});
}

void Ring::submitInput(Operation operation) {
    input_ = std::move(operation);
    watch();
}

void Ring::submitOutput(Operation operation) {
    output_ = std::move(operation);
    watch();
}

void Ring::cancelAll(Task done) {
    std::exchange(key_, {}).cancel();
    transport_->invokeLater([this, done = std::move(done)]() mutable {
        perform(input_);
        perform(output_);
        transport_->invokeLater(std::move(done));
    });
}

void Ring::perform(std::optional<Operation>& slot) {
    if (std::optional<Operation> operation = std::exchange(slot, std::nullopt)) {
        watch();
        operation->perform();
        transport_->invokeLater(std::move(operation->complete));
    }
}

void Ring::watch() {
    key_.setInterestOps((input_ ? Ops::Read : Ops::None) | (output_ ? Ops::Write : Ops::None));
}

}  // namespace eddy::testing
