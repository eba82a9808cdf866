// The archive that `make package` built, unpacked somewhere else and used as a newcomer would.

#include <thread>

#include "../labs/lab_fixture.hpp"

namespace eddy::testing {
namespace {

const fs::path& prefix() {
    static const OpenFolder kFolder;
    static const fs::path kPrefix = [] {
        const fs::path place = kFolder.path() / "Zoë's tools";
        create_directory(place);
        REQUIRE(runIn(place, {"tar", "xzf", EDDY_PACKAGE, "--strip-components=1"}).status == 0);
        return place;
    }();
    return kPrefix;
}

std::string mustRun(const fs::path& folder, const Lines& words) {
    const Ran ran = runIn(folder, words);
    INFO(words.front(), " said: ", ran.output);
    REQUIRE(ran.status == 0);
    return ran.output;
}

const std::string kJobs = std::to_string(std::max(1U, std::thread::hardware_concurrency()));

/// Builds tests/programs in `build` as a project of its own, and returns what that printed.
std::string buildAndRunPrograms(const fs::path& build, const std::string& setting) {
    const fs::path source = prefix() / "share/eddy/course/tests/programs";
    std::string output = mustRun(build, {"cmake", "-S", source, "-B", ".", setting});
    output += mustRun(build, {"cmake", "--build", ".", "--parallel", kJobs});
    mustRun(build, {"./rpc"});
    CHECK(exists(build / "tls_echo") == static_cast<bool>(EDDY_HAS_TLS));
    return output;
}

/// Makes `folder` a git repository that has the installed course.
void commitCourseIn(const fs::path& folder) {
    fs::copy(prefix() / "share/eddy/course", folder, fs::copy_options::recursive);
    mustRun(folder, {"git", "init", "--initial-branch=main"});
    mustRun(folder, {"git", "add", "."});
    mustRun(folder, {"git", "-c", "user.name=test", "-c", "user.email=test@example.invalid",
                     "commit", "--message=Eddy"});
}

TEST_CASE("the archive holds what cmake --install gives, and no file needs the checkout") {
    const TemporaryFolder installed;
    mustRun(installed.path(),
            {"cmake", "--install", EDDY_BINARY_DIR, "--prefix", installed.path()});
    mustRun(installed.path(), {"diff", "-r", ".", prefix()});
    for (const auto& item : fs::recursive_directory_iterator{prefix()}) {
        CAPTURE(item.path());
        CHECK_FALSE((item.is_regular_file() && contains(readFile(item), EDDY_SOURCE_DIR "/")));
    }
}

TEST_CASE("it plays a demo, and makes its timeline") {
    const TemporaryFolder here;
    const fs::path demo = prefix() / "bin/ch05-pipeline";
    CHECK(contains(mustRun(here.path(), {demo, "--trace", "run.html"}), "Chapter 05"));
    CHECK(contains(readFile(here.path() / "run.html"), "channelRead"));
}

TEST_CASE("it starts a lab, whose workspace can be checked") {
    const TemporaryFolder here;
    mustRun(here.path(), {prefix() / "bin/eddy-lab", "start", "0"});
    CHECK(contains(runIn(here.path() / "lab-00", {"make", "check"}).output, "Score: 0/10"));
}

TEST_CASE("it starts every lab and project, with the files that the checkout gives") {
    const lab::Course course{kLabTool, ""};
    for (const int number : course.labs()) {
        const TemporaryFolder here;
        const std::string name = std::to_string(number);
        mustRun(here.path(), {prefix() / "bin/eddy-lab", "start", name, "installed"});
        mustRun(here.path(), {kLabTool, "start", name, "built"});
        CHECK_MESSAGE(readFile(here.path() / "installed/.eddy/given.json") ==
                          readFile(here.path() / "built/.eddy/given.json"),
                      name);
    }
}

TEST_CASE("each public header compiles alone") {
    const TemporaryFolder here;
    Lines command{"c++", "-std=c++20", "-fsyntax-only", "-Wall", "-Wextra"};
    command.push_back("-I" + (prefix() / "include").string());
    std::array<Lines, 2> halves{command, command};
    std::size_t count = 0;
    for (const auto& item : fs::directory_iterator{prefix() / "include/eddy"}) {
        if (item.is_regular_file()) {
            const fs::path source = item.path().filename().replace_extension(".cpp");
            writeFile(here.path() / source,
                      "#include <eddy/" + item.path().filename().string() + ">\n");
            halves.at(count++ % 2).push_back(source);
        }
    }
    REQUIRE(count > 40);
    auto first = std::async(std::launch::async, [&] { return runIn(here.path(), halves[0]); });
    CHECK(runIn(here.path(), halves[1]).output == "");
    CHECK(first.get().output == "");
}

TEST_CASE("a wrong addLast gets one sentence from the compiler") {
    const TemporaryFolder here;
    writeFile(here.path() / "wrong.cpp",
              "#include <eddy/eddy.hpp>\nusing namespace eddy;\nvoid fill(ChannelPipeline& p) {\n"
              "p.addLast<LineBasedFrameDecoder>();\n"
              "p.addLast<SimpleChannelInboundHandler<int>>();\n"
              "p.addFirst<ByteBuf>();\n}\n");
    const std::string said =
        runIn(here.path(), {"c++", "-std=c++20", "-fsyntax-only",
                            "-I" + (prefix() / "include").string(), "wrong.cpp"})
            .output;
    CAPTURE(said);
    CHECK(std::ranges::count_if(splitLines(said), [](const std::string& line) {
              return contains(line, "error:");
          }) == 3);
    CHECK(contains(said, "no public constructor that takes these arguments"));
    CHECK(contains(said, "This handler is abstract"));
    CHECK(contains(said, "must derive publicly from ChannelHandler"));
}

TEST_CASE("find_package gives eddy::eddy") {
    const TemporaryFolder build;
    buildAndRunPrograms(build.path(), "-DCMAKE_PREFIX_PATH=" + prefix().string());
}

TEST_CASE("find_package gives eddy::trace") {
    const TemporaryFolder here;
    writeFile(here.path() / "main.cpp",
              readFile(EDDY_SOURCE_DIR "/tests/browser/traced_pipeline.cpp"));
    writeFile(
        here.path() / "CMakeLists.txt",
        "cmake_minimum_required(VERSION 3.22)\nproject(traced CXX)\nfind_package(eddy REQUIRED)\n"
        "add_executable(traced main.cpp)\ntarget_link_libraries(traced PRIVATE eddy::trace)\n");
    mustRun(here.path(), {"cmake", ".", "-DCMAKE_PREFIX_PATH=" + prefix().string()});
    mustRun(here.path(), {"cmake", "--build", "."});
    mustRun(here.path(), {"./traced", "run.json", "decoder"});
    CHECK(contains(readFile(here.path() / "run.json"), "decoder"));
}

TEST_CASE("FetchContent gives eddy::eddy, and fetches and builds nothing else") {
    const TemporaryFolder repository;
    commitCourseIn(repository.path());

    const TemporaryFolder build;
    const std::string output =
        buildAndRunPrograms(build.path(), "-DEDDY_URL=file://" + repository.path().string());
    CAPTURE(output);
    for (const char* unwanted : {"Unpacking", "Fetching", "_pieces", "test-", "warning"}) {
        CHECK_FALSE(contains(output, unwanted));
    }
    CHECK_FALSE(contains(readFile(build.path() / "CMakeFiles/rpc.dir/flags.make"), " -W"));
}

TEST_CASE("make edition freezes the labs, and begins the next edition") {
    const TemporaryFolder repository;
    commitCourseIn(repository.path());
    const fs::path editions = repository.path() / "common/tools/lab/editions";
    const int frozen = std::stoi(readFile(editions / "current"));
    mustRun(repository.path(), {"make", "edition"});
    CHECK(std::stoi(readFile(editions / "current")) == frozen + 1);
    const std::string listed =
        mustRun(editions, {"cmake", "-E", "tar", "tf", std::to_string(frozen) + ".zip"});
    CHECK(contains(listed, "chapters/04-acceptor/lab.toml"));
    CHECK(contains(listed, "tests/lab-answers/04/faults.toml"));
}

}  // namespace
}  // namespace eddy::testing
