#include <eddy/detail/round_robin.hpp>
#include <eddy/nio_event_loop_group.hpp>

#include "testing/test.hpp"

TEST_CASE("the turns stay in order for a long time" * doctest::test_suite("round-robin")) {
    eddy::NioEventLoopGroup group{3};
    eddy::detail::RoundRobin::Executors executors;
    for (std::size_t i = 0; i < group.size(); ++i) {
        executors.emplace_back(&group.at(i), [](const auto*) {});  // the group owns it
    }
    eddy::detail::RoundRobin turns{executors};
    for (std::size_t turn = 0; turn < 1000; ++turn) {
        REQUIRE(turns.next().name() == group.at(turn % 3).name());
    }
}
