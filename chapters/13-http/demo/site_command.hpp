#pragma once

#include <filesystem>
#include <functional>

#include <eddy/channel_group.hpp>

#include "demo/app.hpp"
#include "echo_pipeline.hpp"
#include "transport_flag.hpp"
#include "web_site.hpp"

namespace eddy::ch13 {

/// The `serve` command of this chapter and the next: its flags, and the server that they describe.
class SiteCommand {
public:
    using Announce = std::function<void(const SocketAddress&)>;

    std::vector<demo::Flag> flags() {
        return {
            demo::workersFlag(workers_),
            ch12::transportFlag(transport_),
            demo::PathFlag{"--root", &root_, "The folder to serve; the course's book if not given"},
            demo::NumberFlag{"--max-body", &maxBody_, 1, 1U << 30U,
                             "The most bytes in a request's body, or in a message"},
            demo::NumberFlag{"--patience-ms", &patienceMs_, 1, 3'600'000,
                             "How long a head may take, or 4 KiB of a body"},
            demo::NumberFlag{"--idle-ms", &idleMs_, 2, 3'600'000,
                             "How long a client may neither send nor read"}};
    }

    /// Runs until a signal. `addFront` may put handlers ahead of the site's own.
    void serve(
        demo::Serving& serving, const ChannelInitializer::Function& addFront = [](Channel&) {},
        const Announce& announce = demo::Serving::announce) const {
        const auto site = std::make_shared<WebSite>(
            SiteOptions{.root = root_.empty() ? builtBook() : root_,
                        .maxBody = maxBody_,
                        .http = {.patience = std::chrono::milliseconds{patienceMs_}},
                        .idle = std::chrono::milliseconds{idleMs_}});
        ChannelGroup channels;
        const auto initChild = [&](Channel& child) {
            channels.add(child);
            addFront(child);
            site->addTo(child);
        };
        const auto server =
            ch12::transports().at(transport_)(initChild, workers_, serving.address());
        channels.add(server->listener());
        announce(server->address());
        serving.awaitStop();
        channels.drain(std::chrono::seconds{2}).sync();
    }

private:
    /// Where `make book` leaves the book, which is beside this program's own folder.
    static std::optional<std::string> builtBook() {
        const auto book = std::filesystem::canonical("/proc/self/exe").parent_path() / "../book";
        return exists(book / "index.html") ? std::optional{book.string()} : std::nullopt;
    }

    std::size_t workers_ = 0;
    std::string transport_ = "epoll";
    std::string root_;
    std::size_t maxBody_ = SiteOptions{}.maxBody;
    std::size_t patienceMs_ = 20'000;
    std::size_t idleMs_ = 60'000;
};

}  // namespace eddy::ch13
