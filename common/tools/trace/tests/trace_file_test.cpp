#include <csignal>
#include <thread>

#include <nlohmann/json.hpp>

#include <eddy/detail/trace.hpp>
#include <eddy/trace.hpp>

#include "process/files.hpp"
#include "testing/test.hpp"

namespace eddy::testing {
namespace {

using Json = nlohmann::json;

struct TraceFixture {
    std::vector<Json> entries(const std::string& key, const std::string& value) const {
        std::vector<Json> all = Json::parse(readFile(path)).at("traceEvents");
        std::erase_if(all, [&](const Json& entry) { return entry.at(key) != value; });
        return all;
    }

    TemporaryFolder folder;
    std::string path = folder.path() / "run.json";
};

void reportSpan(std::string_view name, std::int64_t queue = 0, std::int64_t number = 0) {
    EDDY_TRACE_SPAN(name, {"queue", queue}, {"number", number});
}

TEST_CASE_FIXTURE(TraceFixture, "a trace has named threads, spans, instants and hand-overs") {
    TraceFile trace{path};
    reportSpan("execute", 7, 1);
    reportSpan("execute", 8, 1);
    reportSpan("task", 8, 1);
    std::thread{[] {
        setThreadName("worker-0");
        reportSpan("task", 7, 1);
        EDDY_TRACE("rebuild", {"keys", 3});
    }}.join();
    trace.finish();

    CHECK(Json::parse(readFile(path))["otherData"]["format"] == 1);
    CHECK(entries("name", "thread_name").at(1)["args"]["name"] == "worker-0");
    CHECK(entries("ph", "X").size() == 4);
    CHECK(entries("ph", "i").at(0)["args"]["keys"] == 3);
    REQUIRE_MESSAGE(entries("ph", "s").size() == 1, "a task for its own thread is no hand-over");
    CHECK(entries("ph", "s")[0]["ts"] == entries("name", "execute")[0]["ts"]);
    CHECK(entries("ph", "f").at(0)["tid"] == 2);
}

TEST_CASE_FIXTURE(TraceFixture,
                  "a flood of one kind leaves room for others, and drops are counted") {
    TraceFile trace{path, {.limit = 100}};
    for (int i = 0; i < 50; ++i) {
        reportSpan("flood");
    }
    for (int kind = 0; kind < 200; ++kind) {
        reportSpan("kind " + std::to_string(kind));
    }
    trace.finish();

    CHECK(entries("name", "flood").size() == 10);
    CHECK(entries("ph", "X").size() == 100);
    const Json dropped = Json::parse(readFile(path))["otherData"]["dropped"];
    CHECK(dropped.size() == 1 + 110);
    CHECK(dropped[0]["count"] == 40);
}

TEST_CASE_FIXTURE(TraceFixture, "a span may outlive its trace, and even see the next one begin") {
    std::optional<TraceFile> trace{std::in_place, path};
    {
        EDDY_TRACE_SPAN("select");
        trace.emplace(folder.path() / "second.json");
        reportSpan("later");
    }
    CHECK(entries("ph", "X").size() == 1);
}

TEST_CASE_FIXTURE(TraceFixture, "nothing in a field can end the page's script, or spoil a line") {
    const std::string text = folder.path() / "run.txt";
    const std::string page = folder.path() / "run.html";
    for (const std::string& file : {text, page}) {
        const TraceFile trace{file};
        EDDY_TRACE("channelRead", {"handler", "</script><!--\n\xff"});
    }
    CHECK(readFile(text).ends_with("channelRead handler=\"</script><!--\\n\\xff\"\n"));
    CHECK(contains(readFile(page), R"(\u003c/script>\u003c!--\n)"));
    CHECK_FALSE(contains(readFile(page), " src="));
}

TEST_CASE_FIXTURE(TraceFixture, "a mistake is named, and empties no file") {
    writeFile(path, "precious");
    CHECK(contains(errorFrom([&] { TraceFile{"run.xml"}.finish(); }), ".html, .json or .txt"));
    CHECK(contains(errorFrom([&] { TraceFile{path + "/x.json"}.finish(); }), "Not a directory"));

    std::filesystem::create_symlink("/dev/full", folder.path() / "full.json");
    TraceFile full{folder.path() / "full.json"};
    CHECK(contains(errorFrom([&] { TraceFile{path}.finish(); }), "another trace"));
    CHECK(readFile(path) == "precious");
    CHECK(contains(errorFrom([&] { full.finish(); }), "No space left"));
}

TEST_CASE_FIXTURE(TraceFixture, "a program's own signal handling is left as it was") {
    const auto interrupt = std::signal(SIGINT, SIG_IGN);
    const auto terminate = std::signal(SIGTERM, SIG_DFL);
    TraceFile trace{path};
    CHECK((std::signal(SIGINT, interrupt) == SIG_IGN));
    trace.finish();
    CHECK((std::signal(SIGTERM, terminate) == SIG_DFL));
}

}  // namespace
}  // namespace eddy::testing
