#include "lab/tool/workers.hpp"

#include <unistd.h>

#include "lab_fixture.hpp"

namespace eddy::testing {
namespace {

TEST_CASE("workers run side by side, and one that dies does not stop the rest") {
    const TemporaryFolder folder;
    const auto work = [&folder](std::size_t i) {
        writeFile(folder.path() / std::to_string(i), "");
        waitUntil("the first two had started",
                  [&folder] { return exists(folder.path() / "0") && exists(folder.path() / "1"); });
        if (i == 1) {
            ::_exit(EXIT_FAILURE);
        }
    };
    std::map<std::size_t, bool> ended;
    lab::inWorkers(3, 2, work, [&ended](std::size_t i, bool returned) { ended[i] = returned; });
    CHECK(ended == std::map<std::size_t, bool>{{0, true}, {1, false}, {2, true}});
}

}  // namespace
}  // namespace eddy::testing
