#include "edge_reader.hpp"

#include <algorithm>
#include <system_error>
#include <utility>

namespace eddy::ch01 {

// lab: begin code
EdgeReader::EdgeReader(std::size_t quantum) : buffer_(quantum, '\0') {}

void EdgeReader::add(detail::Socket& socket, Sink sink) {
    epoll_.add(socket.fd(), EPOLLIN | EPOLLET, ++lastTag_);
    sources_[lastTag_] = std::make_shared<Source>(Source{&socket, std::move(sink)});
}

void EdgeReader::remove(const detail::Socket& socket) {
    const auto found = std::ranges::find(
        sources_, &socket,
        [](const auto& entry) -> const detail::Socket* { return entry.second->socket; });
    if (found != sources_.end()) {
        epoll_.remove(socket.fd());
        undrained_.erase(found->first);
        sources_.erase(found);
    }
}

void EdgeReader::pass(Duration timeout) {
    for (bool foundNew = true; foundNew;) {  // one wait reports only so many
        const std::size_t before = undrained_.size();
        for (const epoll_event& event :
             epoll_.wait(before == 0 ? timeout : Duration::zero()).list) {
            undrained_.insert(std::uint64_t{event.data.u64});
        }
        foundNew = undrained_.size() > before;
    }
    for (const std::uint64_t tag : std::set{undrained_}) {  // a copy, since sinks change it
        if (undrained_.contains(tag)) {
            takeTurn(tag);
        }
    }
}

int EdgeReader::fd() const {
    return epoll_.fd();
}

void EdgeReader::takeTurn(std::uint64_t tag) {
    const std::shared_ptr<Source> source = sources_.at(tag);  // its sink may remove it
    detail::ReadResult result;
    try {
        result = source->socket->read(buffer_);
    } catch (const std::system_error&) {
        result.endOfStream = true;
    }
    if (result.endOfStream) {
        remove(*source->socket);
    } else if (result.bytes == 0) {
        undrained_.erase(tag);  // a short read would not do: the end may be waiting behind it
        return;
    }
    source->sink({buffer_.data(), result.bytes});
}
// lab: end code

}  // namespace eddy::ch01
