// Redis's own clients, against chapter 12's server.

#include "redis_server.hpp"

namespace eddy::testing {
namespace {

struct ClientFixture {
    /// Runs a shell command in this folder, with the server's port in $1 and the newest programs'
    /// folder in $2. Returns all that it printed.
    std::string run(const std::string& script) const {
        const std::string port = std::to_string(server.address().port());
        const Process client{{.words = {"sh", "-c", script, "sh", port, kNewest},
                              .directory = EDDY_SOURCE_DIR "/tests/redis",
                              .mergeErrors = true}};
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

TEST_CASE_FIXTURE(ClientFixture, "the newest redis-cli shows RESP3's map and text") {
    CHECK(run(R"("$2/redis-cli" -p $1 --json config get 'data*')") == "{\"databases\":\"1\"}\n");
    CHECK(run(R"("$2/redis-cli" -p $1 -3 info)").starts_with("# Server\r\n"));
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

TEST_CASE_FIXTURE(ClientFixture, "an old and the newest redis-py run transactions") {
    // From version 8 its default is RESP3. Asking for that tests an earlier version in the same
    // way.
    for (const std::string command :
         {"/usr/bin/python3 python_client.py $1", R"("$2/python" python_client.py $1)",
          R"("$2/python" python_client.py $1 3)"}) {
        INFO(command);
        CHECK(splitLines(run(command)) == Lines{"True None master {'appendonly': 'no'}",
                                                R"([True, 1, [b'\x00\xff', None]])", "False True",
                                                "refused b'1'", "test"});
    }
}

TEST_CASE_FIXTURE(ClientFixture, "node-redis gets RESP3 by default, and runs transactions") {
    CHECK(splitLines(run("node node_client.js $1")) ==
          Lines{R"([3,null,{"appendonly":"no"}])", R"([true,"OK"])", R"([["OK",1,["v",null]]])",
                "[0,1]", R"(["refused","1"])", R"(["test"])"});
}

}  // namespace
}  // namespace eddy::testing
