#include <bit>
#include <cstdint>

#include <eddy/channel.hpp>
#include <eddy/default_event_executor_group.hpp>
#include <eddy/detail/default_event_executor.hpp>
#include <eddy/detail/offloaded_context.hpp>

namespace eddy {
namespace {

// lab: begin pinning
/// A channel's executor in one group. It holds the group's chooser, whose address names it.
struct Pin {
    std::shared_ptr<detail::RoundRobin> group;
    SingleThreadEventExecutor* executor;
};

SingleThreadEventExecutor& pinnedExecutor(Channel& channel,
                                          const std::shared_ptr<detail::RoundRobin>& group) {
    const auto address = std::bit_cast<std::uintptr_t>(group.get());
    std::optional<Pin>& pin =
        channel.attr(AttributeKey<Pin>{"eddy.pin." + std::to_string(address)});
    if (!pin) {
        pin = Pin{group, &group->next()};
    }
    return *pin->executor;
}
// lab: end pinning

}  // namespace

DefaultEventExecutorGroup::DefaultEventExecutorGroup(std::size_t threads,
                                                     const ExecutorOptions& options,
                                                     BacklogLimit limit)
    : EventExecutorGroup{threads, options.name,
                         [&options](std::string name) {
                             ExecutorOptions own = options;
                             own.name = std::move(name);
                             return Member{detail::Owned<detail::DefaultEventExecutor>{own}};
                         }},
      limit_{limit} {}

detail::HandlerHost::ContextFactory DefaultEventExecutorGroup::contextFactory() const {
    return [group = detail::chooserOf(*this), limit = limit_](Channel& channel,
                                                              detail::NewHandler&& handler) {
        return detail::ContextPtr{new detail::OffloadedContext{
            channel, std::move(handler), pinnedExecutor(channel, group), limit}};
    };
}

}  // namespace eddy
