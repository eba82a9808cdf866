#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include <eddy/detail/owned.hpp>
#include <eddy/detail/round_robin.hpp>

namespace eddy {

class EventExecutorGroup;

namespace detail {
/// A handle on the group's executors that may outlive the group.
std::shared_ptr<RoundRobin> chooserOf(const EventExecutorGroup& group) noexcept;
}  // namespace detail

/// Owns a fixed number of executors. Any thread may call any public function.
///
/// The destructor shuts them all down with no quiet period and then joins their threads, so it must
/// not run on one of them. Groups can be destroyed in any order.
class EventExecutorGroup {
public:
    EventExecutorGroup(const EventExecutorGroup&) = delete;
    EventExecutorGroup& operator=(const EventExecutorGroup&) = delete;

    /// The executors in turn.
    SingleThreadEventExecutor& next() noexcept { return chooser_->next(); }

    std::size_t size() const noexcept { return executors_.size(); }

    /// Throws std::out_of_range unless `index` is below `size()`.
    SingleThreadEventExecutor& at(std::size_t index) { return *executors_.at(index); }

    /// Shuts every executor down. Returns `terminationFuture()`.
    Future<void> shutdownGracefully(Delay quietPeriod = kDefaultQuietPeriod,
                                    Delay timeout = kDefaultShutdownTimeout);

    /// Completes when every executor has terminated, so none of them may wait for it.
    Future<void> terminationFuture() const noexcept { return termination_.future(); }

protected:
    using Member = detail::Owned<SingleThreadEventExecutor>;

    /// Calls `make` for each member, with `name` and a number. No threads means 2 for each core.
    EventExecutorGroup(std::size_t threads, const std::string& name,
                       const std::function<Member(std::string name)>& make);
    ~EventExecutorGroup();

private:
    friend std::shared_ptr<detail::RoundRobin> detail::chooserOf(
        const EventExecutorGroup& group) noexcept;

    const Promise<void> termination_ = Promise<void>::unbound();
    std::shared_ptr<detail::RoundRobin> chooser_;
    std::vector<Member> executors_;
};

/// A group whose executors can serve channels.
class EventLoopGroup : public EventExecutorGroup {
protected:
    using EventExecutorGroup::EventExecutorGroup;
    ~EventLoopGroup() = default;
};

}  // namespace eddy
