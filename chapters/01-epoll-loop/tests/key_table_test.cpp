#include "spy.hpp"

namespace eddy::testing {
namespace {

struct TableFixture {
    KeyId add(int fd) { return table.add(fd, std::make_shared<Spy>("spy", calls)); }

    Journal calls;
    KeyTable table;
};

TEST_SUITE_BEGIN("key-table");

TEST_CASE_FIXTURE(TableFixture, "each id finds its own entry, which starts with no interest") {
    const KeyId first = add(10);
    const KeyId second = add(11);
    REQUIRE(table.find(first) != nullptr);
    REQUIRE(table.find(second) != nullptr);
    CHECK(table.find(first)->fd == 10);
    CHECK(table.find(second)->fd == 11);
    CHECK_FALSE(any(table.find(first)->interest));
    CHECK(table.find({.slot = 1000}) == nullptr);
}

TEST_CASE_FIXTURE(TableFixture, "remove hands the attachment back, and the table forgets it") {
    const KeyId id = add(10);
    CHECK(table.remove(id).use_count() == 1);
    CHECK(table.find(id) == nullptr);
    CHECK(table.ids().empty());
}

TEST_CASE_FIXTURE(TableFixture, "an old id does not find the next user of its slot") {
    const KeyId old = add(10);
    table.remove(old);
    const KeyId fresh = add(10);
    CHECK_MESSAGE(fresh.slot == old.slot, "a free slot must be used again, or the table grows");
    CHECK_MESSAGE(table.find(old) == nullptr, "each use of a slot needs a generation of its own");
    CHECK(table.find(fresh) != nullptr);
}

TEST_SUITE_END();

}  // namespace
}  // namespace eddy::testing
