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

TEST_CASE_FIXTURE(TableFixture, "the next user of a slot inherits nothing") {
    const KeyId old = add(10);
    table.find(old)->interest = Ops::Write;
    table.remove(old);
    const KeyId fresh = add(11);
    REQUIRE(table.find(fresh) != nullptr);
    CHECK(table.find(fresh)->fd == 11);
    CHECK(toString(table.find(fresh)->interest) == "none");
}

TEST_CASE_FIXTURE(TableFixture, "ids lists the entries that are live, and only those") {
    const KeyId first = add(10);
    const KeyId second = add(11);
    const KeyId third = add(12);
    table.remove(first);
    table.remove(third);
    const KeyId fourth = add(13);
    CHECK(std::ranges::is_permutation(table.ids(), std::vector{second, fourth}));
}

TEST_CASE_FIXTURE(TableFixture, "churn neither grows the table nor brings an old id back") {
    const auto spy = std::make_shared<Spy>("spy", calls);
    const KeyId oldest = table.add(1, spy);
    table.remove(oldest);
    bool cameBack = false;
    std::uint32_t highestSlot = 0;
    for (int round = 0; round < 66'000; ++round) {
        const KeyId a = table.add(2, spy);
        const KeyId b = table.add(3, spy);
        cameBack |= table.find(oldest) != nullptr;
        highestSlot = std::max({highestSlot, a.slot, b.slot});
        table.remove(a);
        table.remove(b);
    }
    CHECK_FALSE(cameBack);
    CHECK_MESSAGE(highestSlot <= 2, "there were never more than two entries at once");
}

TEST_SUITE_END();

}  // namespace
}  // namespace eddy::testing
