// Each project's tests pass on a real server, and each wrong server fails the test that is meant
// for it. The servers are in projects/.

#include <list>

#include "lab/core/failure_story.hpp"
#include "proof_fixture.hpp"

namespace eddy::testing {
namespace {

constexpr const char* kRealServer = EDDY_SOURCE_DIR "/tests/lab-proofs/projects/real.py";
constexpr const char* kWrongServer = EDDY_SOURCE_DIR "/tests/lab-proofs/projects/wrong.py";
constexpr const char* kChapter07 = EDDY_BINARY_DIR "/bin/ch07-writing";

/// One test of a project, on one server.
struct Hearing {
    std::string project;
    /// The test's name, or enough of its start.
    std::string test;
    /// REAL, for either script.
    std::string real;
    /// FAULT, for wrong.py. Without one, real.py runs.
    std::optional<std::string> fault;
    /// What the failure must say. If it is empty, the test must pass.
    std::string symptom;
};

std::string judgeOf(const std::string& project) {
    return EDDY_BINARY_DIR "/tests/judge-" + project;
}

Lines testsOfProject(const std::string& project) {
    Lines names = splitLines(runIn(".", {judgeOf(project), "--list-test-cases"}).output);
    std::erase_if(names, [](const std::string& line) {
        return line.starts_with("[doctest]") || line.starts_with("===");
    });
    return names;
}

class RunningHearing {
public:
    explicit RunningHearing(Hearing hearing) : hearing_{std::move(hearing)} {}

    bool hasEnded() const { return process_.wait(0s).has_value(); }

    void check() const {
        const std::optional<int> status = process_.wait(2min);
        const std::string output = process_.output();
        INFO(hearing_.project << ", on " << hearing_.real << " " << hearing_.fault.value_or("")
                              << ": " << hearing_.test << "\n"
                              << output);
        CHECK(contains(output, "test cases: 1 |"));
        CHECK(status == (hearing_.symptom.empty() ? 0 : 1));
        CHECK(contains(output, hearing_.symptom));
    }

private:
    Lines words() const {
        return {"env",
                std::string{"SERVER="} + (hearing_.fault ? kWrongServer : kRealServer),
                "REAL=" + hearing_.real,
                "FAULT=" + hearing_.fault.value_or(""),
                judgeOf(hearing_.project),
                "--test-case=" + lab::filterFor(hearing_.test) + "*"};
    }

    Hearing hearing_;
    TemporaryFolder folder_;
    Process process_{{.words = words(), .directory = folder_.path(), .mergeErrors = true}};
};

/// Most of a hearing is waiting, so several run at once.
void hearAll(const std::vector<Hearing>& hearings) {
    constexpr std::size_t kMostAtOnce = 6;
    std::list<RunningHearing> running;
    const auto finishOne = [&running] {
        auto ended = running.end();
        waitUntil("a test ends", [&] {
            ended = std::ranges::find_if(running, &RunningHearing::hasEnded);
            return ended != running.end();
        });
        ended->check();
        running.erase(ended);
    };
    for (const Hearing& hearing : hearings) {
        running.emplace_back(hearing);
        if (running.size() == kMostAtOnce) {
            finishOne();
        }
    }
    while (!running.empty()) {
        finishOne();
    }
}

struct ProjectFixture : LabFixture {
    bool isChosen(const std::string& project) const {
        std::istringstream names{environmentValue("LABS")};
        bool chosen = names.str().empty();
        for (std::string name; names >> name;) {
            chosen |= course.labNumber(name) == course.labNumber(project);
        }
        return chosen;
    }

    /// Holds those whose project LABS names, REPEATS times.
    void hold(std::vector<Hearing> hearings) const {
        std::erase_if(hearings, [this](const Hearing& each) { return !isChosen(each.project); });
        for (int left = std::stoi(environmentValue("REPEATS", "3")); left > 0; --left) {
            hearAll(hearings);
        }
    }
};

/// A test that microsocks fails, and the server that passes it in its place.
struct Shortfall {
    std::string test;
    std::string symptom;
    /// Dante, or else the relay that knows one handshake by rote.
    bool onDante = true;
};

const std::vector<Shortfall> kShortfallsOfMicrosocks{
    // It takes each read of the handshake for one whole message.
    {"the greeting and the request may come a byte", "Expected: the client"},
    {"a name may come a byte", "Expected: the client"},
    {"the greeting, the request and the first bytes", "Expected: the client receives a reply"},
    {"bytes that come during the connect", "the target received \", two"},
    {"a client may end its stream during the connect", "Expected: the target receives \"question"},
    // It closes both ways at either end of stream, and does the same at a reset.
    {"a client that has ended its stream", "Expected: the client receives \"and the answer"},
    {"a target that has ended its stream", "Expected: the target receives \"and the answer"},
    {"an end follows the last byte", "Expected: the target can send"},
    {"a client's reset", "Expected: the target receives a reset", false},
    {"a target's reset", "Expected: the client receives a reset", false},
    {"after the client's end, a target's reset", "Expected: the client receives", false},
    // Each tunnel has one thread, whose writes block.
    {"a stream that is stopped", "receives \"against the stream\""},
    {"three hundred tunnels", "at most 32 threads", false},
};

std::vector<Hearing> socksHearings() {
    std::vector<Hearing> hearings;
    Lines others = testsOfProject("socks5");
    for (const Shortfall& each : kShortfallsOfMicrosocks) {
        hearings.push_back({"socks5", each.test, "microsocks", std::nullopt, each.symptom});
        hearings.push_back(each.onDante ? Hearing{"socks5", each.test, "dante"}
                                        : Hearing{"socks5", each.test, "rote", ""});
        std::erase_if(others, [&](const std::string& name) { return name.starts_with(each.test); });
    }
    for (const std::string& test : others) {
        hearings.push_back({"socks5", test, "microsocks"});
    }
    return hearings;
}

TEST_CASE_FIXTURE(ProjectFixture, "a project's tests pass on real servers") {
    std::vector<Hearing> hearings = socksHearings();
    for (const std::string& test : testsOfProject("reactor")) {
        hearings.push_back({"reactor", test, kChapter07});
    }
    for (const std::string& test : testsOfProject("memcached")) {
        hearings.push_back({"memcached", test, "memcached"});
    }
    hold(hearings);
}

struct Mistake {
    std::string fault;
    std::string test;
    std::string symptom;
};

const std::vector<Mistake> kReactorMistakes{
    {"ignores its port", "the server listens where", "prints and flushes"},
    {"stops at a zero byte", "a byte may have any value", "received nothing"},
    {"has a thread for each client", "two thousand clients", "at most 32 threads"},
    {"polls", "a server whose clients are idle", "the server rests,"},
    {"leaks after an end of stream", "clients that have left", "goes back to"},
    {"has no bound", "a client that does not read is stopped", "did not stop"},
    {"forgets a short write", "a client that does not read is stopped", "did not stop"},
    {"blocks in a write", "clients that do not read hold", "the bystander received nothing"},
    {"blocks in a write", "the server rests while", "the bystander received nothing"},
    {"spins in a write", "the server rests while", "the server rests,"},
    {"closes at an end of stream", "a slow client that ends", "the stream goes on with"},
    {"leaks after an error", "a reset costs only", "goes back to"},
    {"dies of SIGPIPE", "clients that leave before", "killed by SIGPIPE"},
    {"dies at the limit", "at the descriptor limit, the clients", "Too many open files"},
    {"spins at the limit", "at the descriptor limit, the server rests", "the server rests,"},
    {"spins at the limit", "the limit can be reached a second", "the server rests,"},
    {"gives up at the limit", "once there is room", "latecomer 1 received nothing"},
    {"dies of SIGTERM", "SIGTERM stops", "killed by signal 15"},
    {"cannot reuse its port", "a new server can have", "prints and flushes"},
};

const std::vector<Mistake> kMemcachedMistakes{
    {"KEY=>key", "a key has a case", "received \"VALUE key"},
    {"needs whole requests", "a request may come a byte", "Expected: the client"},
    {"takes one line a read", "many requests may come at once", "received nothing"},
    {"closes at an end of stream", "a client that ends its stream", "the end of the stream"},
    {"quit\r\n=>", "quit closes after", "closes the connection"},
    {"add =>set ", "add needs a key", "received \"STORED"},
    {"prepend=>append", "append and prepend grow", "middle><"},
    {" noreply=>", "with noreply", "received \"STORED"},
    {"2592001=>2592000", "an expiry of over 30 days", "in-1970"},
    {" 0 1 1\r=> 0 0 1\r", "an item goes when", "it was still there"},
    {" -1\r=> 1\r", "incr and decr refuse", "it received \"9"},
    {"has a thread for each client", "a thousand clients", "at most 32 threads"},
    {"has no bound", "a client that does not read is stopped", "did not stop"},
    {"has no bound", "requests wait while", "received \"VALUE last"},
    {"blocks in a write", "a client that does not read is stopped", "the client received nothing"},
    {"leaks after an error", "a client that leaves", "goes back to"},
};

/// microsocks has more.
const std::vector<Mistake> kSocksMistakes{
    {"stops at a zero byte", "a tunnel to an IPv4 address", "received [05 01]"},
    {"has no bound", "a target that does not read", "did not stop"},
    {"has no bound", "a client that does not read", "did not stop"},
    {"spins in a write", "a target that does not read", "the server rests,"},
    {"closes at an end of stream", "an end follows the last byte", "the stream goes on with"},
    {"leaks after an end of stream", "a client that has ended its stream", "goes back to"},
    {"leaks after an error", "a reset by the end that did not read", "goes back to"},
};

/// The relay must pass each test without the fault, or its failure would prove nothing.
std::vector<Hearing> hearingsOf(const std::string& project, const std::string& real,
                                const std::vector<Mistake>& mistakes) {
    std::vector<Hearing> hearings;
    for (const Mistake& each : mistakes) {
        hearings.push_back({project, each.test, real, each.fault, each.symptom});
        hearings.push_back({project, each.test, real, ""});
    }
    return hearings;
}

TEST_CASE_FIXTURE(ProjectFixture, "a project's wrong servers each fail the test meant for them") {
    hold(hearingsOf("reactor", "", kReactorMistakes));
    hold(hearingsOf("memcached", "memcached", kMemcachedMistakes));
    hold(hearingsOf("socks5", "rote", kSocksMistakes));
}

TEST_CASE_FIXTURE(ProjectFixture,
                  "a project's stages share 100 points, and have three hints each") {
    for (const char* project : {"reactor", "memcached", "socks5"}) {
        const lab::Lab lab = course.lab(course.labNumber(project));
        CHECK(lab.points() == 100);
        for (const lab::Task& stage : lab.tasks) {
            CHECK_MESSAGE(stage.hints.size() == 3, stage.id);
        }
    }
}

}  // namespace
}  // namespace eddy::testing
