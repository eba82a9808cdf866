#include "keyspace.hpp"

#include "command_error.hpp"
#include "testing/test.hpp"

namespace eddy::testing {
namespace {

using ch12::Keyspace;

struct KeyspaceFixture {
    bool has(std::string_view key) { return keys.get(key) != nullptr; }

    /// Room for three keys of one byte with values of one byte.
    Keyspace keys{3 * (Keyspace::kEntryOverhead + 2)};
};

TEST_SUITE_BEGIN("keys");

TEST_CASE_FIXTURE(KeyspaceFixture, "a key is there until its deadline, and gone at it") {
    keys.set("a", "1", 100ms);
    keys.set("b", "2");
    keys.setTime(99ms);
    CHECK(has("a"));
    keys.setTime(100ms);
    CHECK_FALSE(has("a"));
    CHECK_MESSAGE(has("b"), "a key with no deadline never expires");
    CHECK_FALSE(has("c"));
}

TEST_CASE_FIXTURE(KeyspaceFixture,
                  "a key that is found to have expired gives back all that it held") {
    keys.set("a", "1", 100ms);
    keys.setTime(200ms);
    CHECK_FALSE(has("a"));
    CHECK(keys.size() == 0);
    REQUIRE(keys.usedBytes() == 0);
    CHECK(keys.removeExpired(10) == 0);
}

TEST_CASE_FIXTURE(KeyspaceFixture, "a sweep takes only expired keys, and no more than it may") {
    keys.set("a", "1", 300ms);
    keys.set("b", "2", 100ms);
    keys.set("c", "3", 200ms);
    keys.setTime(200ms);
    CHECK(keys.removeExpired(0) == 0);
    CHECK(keys.removeExpired(1) == 1);
    CHECK(keys.size() == 2);
    CHECK(keys.removeExpired(10) == 1);
    CHECK(keys.size() == 1);
    CHECK(has("a"));
}

TEST_CASE("a sweep takes the soonest deadlines first") {
    Keyspace keys{kMiB};
    for (int i = 0; i < 20; ++i) {
        const int deadline = 1 + (i * 7 % 20);
        keys.set(std::to_string(deadline), "v", ch12::Millis{deadline});
    }
    keys.setTime(100ms);
    REQUIRE(keys.removeExpired(10) == 10);
    keys.setTime(0ms);
    for (int deadline = 1; deadline <= 20; ++deadline) {
        CAPTURE(deadline);
        CHECK((keys.get(std::to_string(deadline)) != nullptr) == (deadline > 10));
    }
}

TEST_CASE_FIXTURE(KeyspaceFixture, "expired keys make way before a full store refuses") {
    keys.set("a", "1", 100ms);
    keys.set("b", "2");
    keys.set("c", "3");
    CHECK(contains(errorFrom([&] { keys.set("d", "4"); }), "OOM"));
    keys.setTime(100ms);
    keys.set("d", "4");
    CHECK(has("d"));
}

TEST_CASE_FIXTURE(KeyspaceFixture, "a new value or deadline replaces the old deadline") {
    keys.set("a", "1", 100ms);
    keys.set("b", "1", 100ms);
    keys.set("a", "2");
    keys.expireAt("b", 900ms);
    keys.setTime(500ms);
    CHECK(keys.removeExpired(10) == 0);
}

TEST_CASE_FIXTURE(KeyspaceFixture,
                  "a full store takes a value that is no larger, and loses nothing") {
    for (const char* key : {"a", "b", "c"}) {
        keys.set(key, "1");
    }
    keys.set("a", "2");
    CHECK(contains(errorFrom([&] { keys.set("a", "33"); }), "OOM"));
    CHECK(contains(errorFrom([&] { keys.append("a", "3"); }), "OOM"));
    CHECK(*keys.get("a") == "2");
    CHECK(keys.usedBytes() == keys.capacity());
}

TEST_CASE("a value that shrinks gives its memory back") {
    Keyspace keys{2 * kMiB};
    keys.set("a", pattern(kMiB));
    keys.set("a", "small");
    CHECK(keys.get("a")->capacity() < kKiB);
}

TEST_CASE_FIXTURE(KeyspaceFixture, "every function finds that a late key has gone") {
    keys.set("a", "1", 100ms);
    keys.setTime(100ms);
    SUBCASE("erase") {
        CHECK_FALSE(keys.erase("a"));
    }
    SUBCASE("expireAt") {
        CHECK_FALSE(keys.expireAt("a", 900ms));
    }
    SUBCASE("deadlineOf") {
        CHECK_FALSE(keys.deadlineOf("a"));
    }
    SUBCASE("growthOf") {
        CHECK(keys.growthOf("a", 1) == Keyspace::kEntryOverhead + 2);
    }
    SUBCASE("append") {
        CHECK(keys.append("a", "2") == 1);
        CHECK_FALSE(keys.deadlineOf("a"));
        keys.erase("a");
    }
    CHECK(keys.usedBytes() == 0);
}

TEST_CASE_FIXTURE(KeyspaceFixture,
                  "an append keeps the deadline, and a deadline that has passed erases") {
    keys.set("a", "1", 100ms);
    CHECK(keys.append("a", "23") == 3);
    CHECK(keys.deadlineOf("a") == 100ms);
    CHECK(keys.usedBytes() == Keyspace::kEntryOverhead + 4);
    CHECK(keys.growthOf("a", 5) == 2);
    CHECK(keys.growthOf("a", 1) == 0);
    CHECK(keys.expireAt("a", 0ms));
    CHECK(keys.size() == 0);
}

TEST_CASE_FIXTURE(KeyspaceFixture,
                  "a key that has gone leaves no deadline for the next of its name") {
    keys.set("a", "1", 100ms);
    SUBCASE("erased") {
        keys.erase("a");
    }
    SUBCASE("cleared") {
        keys.clear();
    }
    CHECK(keys.usedBytes() == 0);
    keys.append("a", "2");
    keys.setTime(200ms);
    CHECK(keys.removeExpired(10) == 0);
    CHECK(has("a"));
}

TEST_CASE_FIXTURE(KeyspaceFixture, "a new key that is refused leaves nothing behind") {
    CHECK_THROWS_AS(keys.set("a", pattern(kKiB), 100ms), ch12::CommandError);
    CHECK_THROWS_AS(keys.append("b", pattern(kKiB)), ch12::CommandError);
    CHECK(keys.size() == 0);
    CHECK(keys.usedBytes() == 0);
}

TEST_CASE("a value stays where it is while other keys come and go, and may share their deadline") {
    Keyspace keys{kMiB};
    keys.set("first", "value");
    const std::string* value = keys.get("first");
    for (int i = 0; i < 1000; ++i) {
        keys.set("a key that is too long to be kept in place " + std::to_string(i), "v", 100ms);
    }
    keys.setTime(100ms);
    CHECK(keys.removeExpired(5000) == 1000);
    CHECK(*value == "value");
}

TEST_SUITE_END();

}  // namespace
}  // namespace eddy::testing
