#include "kernel_queues.hpp"

#include <linux/inet_diag.h>
#include <linux/netlink.h>
#include <linux/sock_diag.h>
#include <unistd.h>

namespace eddy::judge {
namespace {

// The messages of sock_diag(7), by which ss(8) learns of other processes' sockets.
struct Question {
    nlmsghdr header;
    inet_diag_req_v2 socket;
};

struct Answer {
    nlmsghdr header;
    inet_diag_msg socket;
};

Question aboutPeerOf(const detail::Socket& ours) {
    const inet_diag_sockid peer{.idiag_sport = htons(ours.remoteAddress().port()),
                                .idiag_dport = htons(ours.localAddress().port()),
                                .idiag_src = {htonl(INADDR_LOOPBACK)},
                                .idiag_dst = {htonl(INADDR_LOOPBACK)},
                                .idiag_cookie = {INET_DIAG_NOCOOKIE, INET_DIAG_NOCOOKIE}};
    return {{.nlmsg_len = sizeof(Question),
             .nlmsg_type = SOCK_DIAG_BY_FAMILY,
             .nlmsg_flags = NLM_F_REQUEST},
            {.sdiag_family = AF_INET, .sdiag_protocol = IPPROTO_TCP, .id = peer}};
}

std::optional<Answer> askKernel(const Question& question) {
    const int kernel = ::socket(AF_NETLINK, SOCK_DGRAM | SOCK_CLOEXEC, NETLINK_SOCK_DIAG);
    if (kernel < 0) {
        return std::nullopt;
    }
    Answer answer{};
    ::send(kernel, &question, sizeof question, 0);
    ::recv(kernel, &answer, sizeof answer, MSG_DONTWAIT);
    ::close(kernel);
    return answer.header.nlmsg_type == SOCK_DIAG_BY_FAMILY ? std::optional{answer} : std::nullopt;
}

}  // namespace

std::optional<std::size_t> bytesOnTheirWayTo(const detail::Socket& ours) {
    try {
        const std::optional<Answer> answer = askKernel(aboutPeerOf(ours));
        return answer ? std::optional{answer->socket.idiag_wqueue + ours.unreadBytes()}
                      : std::nullopt;
    } catch (const std::system_error&) {
        return std::nullopt;  // the connection is gone, and has no peer
    }
}

}  // namespace eddy::judge
