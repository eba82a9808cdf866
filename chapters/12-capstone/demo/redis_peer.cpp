#include "redis_peer.hpp"

#include <stdexcept>

namespace eddy::ch12 {

std::string encode(const std::vector<std::string>& words) {
    std::string bytes = "*" + std::to_string(words.size()) + "\r\n";
    for (const std::string& word : words) {
        bytes.append("$").append(std::to_string(word.size())).append("\r\n");
        bytes.append(word).append("\r\n");
    }
    return bytes;
}

std::string RedisPeer::call(const std::vector<std::string>& words) {
    peer_.send(encode(words));
    return reply();
}

std::string RedisPeer::reply() {
    std::string bytes = line();
    const char type = bytes.front();
    const bool sized = std::string_view{"$=*%"}.find(type) != std::string_view::npos;
    const long size = sized ? std::stol(bytes.substr(1)) : -1;
    if (type == '$' || type == '=') {
        return size < 0 ? bytes : bytes + take(static_cast<std::size_t>(size) + 2);
    }
    for (long left = type == '%' ? 2 * size : size; left > 0; --left) {
        bytes += reply();
    }
    return bytes;
}

std::string RedisPeer::take(std::size_t size) {
    while (unread_.size() < size) {
        receiveMore();
    }
    std::string front = unread_.substr(0, size);
    unread_.erase(0, size);
    return front;
}

std::string RedisPeer::line() {
    while (unread_.find('\n') == std::string::npos) {
        receiveMore();
    }
    return take(unread_.find('\n') + 1);
}

void RedisPeer::receiveMore() {
    const std::string more = peer_.receiveSome(4096);
    if (more.empty()) {
        throw std::runtime_error{"the server closed the connection"};
    }
    unread_ += more;
}

}  // namespace eddy::ch12
