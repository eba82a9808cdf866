// Clients behave at random while other threads write, close, change pipelines, force rebuilds and
// stop the groups. SEED and ROUNDS in the environment pick the rounds. A seed fixes each thread's
// choices, but not how the threads interleave.

#include "process/process.hpp"
#include "stage.hpp"
#include "visit.hpp"

namespace eddy::testing {
namespace {

constexpr std::size_t kClients = 4;
constexpr std::size_t kVisitsEach = 25;

class Round {
public:
    explicit Round(std::uint64_t seed) : seed_{seed * 100} {}

    std::vector<Visit> play(Books& books) {
        Stage stage{books};
        std::vector<std::future<std::vector<Visit>>> clients;
        std::vector<std::jthread> meddlers;
        clients.reserve(kClients);
        for (std::size_t client = 0; client < kClients; ++client) {
            clients.push_back(std::async(std::launch::async,
                                         [&, client] { return visitOften(books, stage, client); }));
        }
        for (std::size_t source = 1; source < kSources; ++source) {
            meddlers.emplace_back([&stage, source, this](const std::stop_token& stop) {
                for (Dice dice{seed_ + kClients + source}; !stop.stop_requested();) {
                    stage.meddle(source, dice);
                }
            });
        }

        Dice dice{seed_ + kClients};
        const std::size_t enough = (kClients * kVisitsEach / 2) + dice.below(kVisitsEach);
        waitUntil("the clients had been served", [&] { return visits_ >= enough; });
        stage.stop(dice);

        std::vector<Visit> all;
        for (auto& client : clients) {
            std::ranges::move(client.get(), std::back_inserter(all));
        }
        return all;
    }

private:
    std::vector<Visit> visitOften(Books& books, const Stage& stage, std::size_t client) {
        Dice dice{seed_ + client};
        std::vector<Visit> visits;
        for (std::size_t i = 0; i < kVisitsEach; ++i, ++visits_) {
            // Each visit comes from a loopback address of its own, by which the server knows it.
            const std::string host =
                "127.1." + std::to_string(client) + "." + std::to_string(i + 1);
            visits.push_back(
                Visit::pay(books, *SocketAddress::parse(host, 0), stage.address(), dice));
        }
        return visits;
    }

    std::uint64_t seed_;
    std::atomic<std::size_t> visits_{0};
};

TEST_CASE("under random clients and meddling threads, every byte and future is accounted for") {
    const std::uint64_t first = std::stoull(environmentValue("SEED", "1"));
    const std::uint64_t rounds = std::stoull(environmentValue("ROUNDS", "10"));
    std::size_t wholeEchoes = 0;
    for (std::uint64_t seed = first; seed < first + rounds; ++seed) {
        CAPTURE(seed);
        const std::size_t descriptors = openDescriptors();
        const LogCapture log;
        Books books;
        for (const Visit& visit : Round{seed}.play(books)) {
            visit.audit(books);
            wholeEchoes += visit.owedAll ? 1 : 0;
        }
        REQUIRE(books.complaints.lines() == Lines{});
        REQUIRE(books.completions == books.futures);
        REQUIRE(books.liveHandlers == 0);
        REQUIRE(books.liveChannels() == 0);
        REQUIRE(openDescriptors() == descriptors);
    }
    MESSAGE(rounds, " rounds, with ", wholeEchoes, " undisturbed echoes");
    CHECK(wholeEchoes > 0);
}

}  // namespace
}  // namespace eddy::testing
