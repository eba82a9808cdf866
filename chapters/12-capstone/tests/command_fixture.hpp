#pragma once

#include "command.hpp"
#include "testing/test.hpp"

namespace eddy::testing {

/// One client and its keys, with no channel.
struct CommandFixture {
    /// The reply, without its last CRLF.
    std::string run(const std::vector<std::string_view>& words) {
        runCommand(words, keys, client, replies);
        const std::string reply = replies.take().toString();
        return reply.substr(0, reply.size() - 2);
    }

    ch12::Keyspace keys{20 * kMiB};
    ch12::Client client;
    ch12::Replies replies;
};

}  // namespace eddy::testing
