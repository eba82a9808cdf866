// Redis's own clients, against chapter 12's server.

#include "../end-to-end/server.hpp"
#include "process/files.hpp"

namespace eddy::testing {
namespace {

struct ClientFixture {
    /// Runs a shell command with the server's port in $1, and returns all that it printed.
    std::string run(const std::string& script) const {
        const std::string port = std::to_string(server.address().port());
        const Process client{{.words = {"sh", "-c", script, "sh", port}, .mergeErrors = true}};
        const std::optional<int> status = client.wait(4 * kPatience);
        CHECK_MESSAGE(status == 0, client.output());
        return client.output();
    }

    Server server{12};
};

TEST_CASE_FIXTURE(ClientFixture, "redis-cli sets and gets, from its arguments and from a pipe") {
    CHECK(run("redis-cli -p $1 set greeting 'héllo there'") == "OK\n");
    CHECK(run("printf 'get greeting\\nincr n\\n' | redis-cli -p $1") == "héllo there\n1\n");
    CHECK(contains(run("printf 'INCR n\\r\\nINCR n\\r\\n' | redis-cli -p $1 --pipe"),
                   "errors: 0, replies: 2"));
}

TEST_CASE_FIXTURE(ClientFixture, "redis-benchmark runs with no error or warning") {
    for (const std::string depth : {"1", "16"}) {
        const Lines rows = splitLines(
            run("redis-benchmark -p $1 -t ping,set,get,incr,mset -n 2000 --csv -P " + depth));
        INFO(rows);
        CHECK(rows.size() == 7);  // a heading, two kinds of PING, and the other four
        CHECK(std::ranges::all_of(rows, [](const std::string& row) { return row[0] == '"'; }));
    }
}

TEST_CASE_FIXTURE(ClientFixture, "the Python library connects with a name, and pipelines") {
    CHECK(run(R"sh(/usr/bin/python3 - $1 <<'END'
import redis, sys
client = redis.Redis("127.0.0.1", int(sys.argv[1]), client_name="test", health_check_interval=1)
batch = client.pipeline(transaction=False).set("k", b"\0\xff", ex=3600).get("k").incr("n")
print(batch.execute(), client.client_getname(), client.info()["role"])
END)sh") == "[True, b'\\x00\\xff', 1] test master\n");
}

}  // namespace
}  // namespace eddy::testing
