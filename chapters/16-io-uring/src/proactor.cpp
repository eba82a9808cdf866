#include <eddy/detail/operation.hpp>
#include <eddy/detail/proactor.hpp>
#include <eddy/detail/trace.hpp>
#include <eddy/log.hpp>

namespace eddy::detail {

void Participant::join(Proactor& proactor, std::shared_ptr<void> share) {
    place_ = proactor.members_.size();
    proactor.members_.push_back({this, std::move(share)});
    proactor_ = &proactor;
    ring_ = &proactor.ring();
}

void Participant::leave() {
    if (Proactor* proactor = std::exchange(proactor_, nullptr)) {
        std::vector<Proactor::Member>& members = proactor->members_;
        proactor->departed_.push_back(std::move(members[place_].share));
        members.back().participant->place_ = place_;
        std::swap(members[place_], members.back());
        members.pop_back();
    }
}

void Participant::markDue() {
    if (proactor_ != nullptr && !isDue_) {
        proactor_->due_.push_back(this);
        isDue_ = true;
    }
}

template <typename Call>
void Proactor::guarded(Participant& participant, Call call) {
    try {
        if (participant.proactor_ != nullptr) {  // something earlier in the pass may have closed it
            call();
        }
    } catch (...) {
        logCurrentException("a participant in a ring");
        participant.closeNow();
    }
}

bool Proactor::prepare() {
    std::size_t kept = 0;
    for (Participant* each : due_) {
        each->isDue_ = each->proactor_ != nullptr && each->prepare();
        if (each->isDue_) {
            due_[kept++] = each;
        }
    }
    due_.resize(kept);
    departed_.clear();  // only now does no list point to them
    return !due_.empty();
}

void Proactor::dispatch(std::span<const Completion> completions) {
    EDDY_TRACE_SPAN("io", {"completions", completions.size()});
    for (const Completion& completion : completions) {
        Operation& operation = *completion.operation;
        operation.owner().markDue();
        guarded(operation.owner(), [&] { operation.complete(completion); });
    }
    // By number, since a handler may make others due. They have nothing to react to yet.
    const std::size_t count = due_.size();
    for (std::size_t i = 0; i < count; ++i) {
        Participant& participant = *due_[i];
        guarded(participant, [&] { participant.react(); });
    }
}

void Proactor::closeAll() {
    for (const Member& member : std::vector{members_}) {  // a copy, since they leave
        guarded(*member.participant, [&] { member.participant->closeNow(); });
    }
}

}  // namespace eddy::detail
