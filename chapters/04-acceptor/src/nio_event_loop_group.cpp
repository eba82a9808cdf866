#include <eddy/nio_event_loop_group.hpp>

namespace eddy {

NioEventLoopGroup::NioEventLoopGroup(std::size_t threads, const EventLoopOptions& options)
    : EventLoopGroup{threads, options.name, [&options](std::string name) {
                         EventLoopOptions own = options;
                         own.name = std::move(name);
                         return Member{detail::Owned<NioEventLoop>{own}};
                     }} {}

void NioEventLoopGroup::setIoRatio(int percent) {
    for (std::size_t i = 0; i < size(); ++i) {
        at(i).setIoRatio(percent);
    }
}

void NioEventLoopGroup::rebuildSelectors() {
    for (std::size_t i = 0; i < size(); ++i) {
        at(i).rebuildSelector();
    }
}

}  // namespace eddy
