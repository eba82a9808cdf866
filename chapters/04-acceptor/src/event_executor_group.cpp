#include <algorithm>

#include <eddy/event_executor_group.hpp>

namespace eddy {
namespace {

constexpr std::size_t kMostThreads = 4096;

std::size_t threadCount(std::size_t asked) {
    if (asked > kMostThreads) {
        throw std::invalid_argument{"a group can have at most " + std::to_string(kMostThreads) +
                                    " threads, not " + std::to_string(asked)};
    }
    return asked > 0 ? asked : 2 * std::size_t{std::max(1U, std::thread::hardware_concurrency())};
}

}  // namespace

EventExecutorGroup::EventExecutorGroup(std::size_t threads, const std::string& name,
                                       const std::function<Member(std::string name)>& make) {
    const std::size_t count = threadCount(threads);
    const auto running = std::make_shared<std::atomic<std::size_t>>(count);
    detail::RoundRobin::Executors shared;
    for (std::size_t i = 0; i < count; ++i) {
        const Member& member = executors_.emplace_back(make(name + "-" + std::to_string(i)));
        shared.push_back(member.share());
        member->terminationFuture().addListener([running, all = termination_](const auto&) {
            if (--*running == 0) {
                all.trySuccess();
            }
        });
    }
    chooser_ = std::make_shared<detail::RoundRobin>(std::move(shared));
}

EventExecutorGroup::~EventExecutorGroup() {
    // Tell them all before waiting for any: one may be unable to end until another has begun to.
    for (Member& member : executors_) {
        member.stop();
    }
}

Future<void> EventExecutorGroup::shutdownGracefully(Delay quietPeriod, Delay timeout) {
    for (const Member& member : executors_) {
        if (member->inEventLoop()) {
            termination_.setExecutor(*member);  // so that this caller's wait throws, and not hangs
        }
        member->shutdownGracefully(quietPeriod, timeout);
    }
    return terminationFuture();
}

std::shared_ptr<detail::RoundRobin> detail::chooserOf(const EventExecutorGroup& group) noexcept {
    return group.chooser_;
}

}  // namespace eddy
