#pragma once

// What the scenarios of ../conformance are replayed on in this binary: channels whose every
// operation completes later, on loops that are not NioEventLoops.

#include <eddy/eddy.hpp>

#include "completion_listener.hpp"
#include "completion_stream.hpp"
#include "loop_fixture.hpp"
#include "task_loop.hpp"

namespace eddy::testing {

class TestedGroup final : public EventLoopGroup {
public:
    TestedGroup(std::size_t threads, const ExecutorOptions& options)
        : EventLoopGroup{threads, options.name, [&options](std::string name) {
                             return Member{detail::Owned<ch02::TaskLoop>{
                                 50, ExecutorOptions{std::move(name), options.clock}}};
                         }} {}
};

class TestedChannel final : public Channel {
public:
    explicit TestedChannel(detail::AcceptedSocket accepted = {})
        : Channel{std::in_place_type<CompletionStream>, std::move(accepted)} {}
};

class TestedServerChannel final : public ServerChannel {
public:
    TestedServerChannel()
        : ServerChannel{std::in_place_type<CompletionListener>, makeChild<TestedChannel>} {}
};

/// Where this transport's own differences are.
inline constexpr const char* kTestedFolder = "completion";

inline bool fallsAsleep(EventLoop& loop) {
    return isQuiet(loop);
}

}  // namespace eddy::testing
