#include "transports.hpp"

#include <eddy/nio_event_loop_group.hpp>
#include <eddy/nio_socket_channel.hpp>

namespace eddy::ch12 {

std::map<std::string, StartServer>& transports() {
    static std::map<std::string, StartServer> all{
        {"epoll", &ServerOn<NioEventLoopGroup, NioServerSocketChannel>::start}};
    return all;
}

}  // namespace eddy::ch12
