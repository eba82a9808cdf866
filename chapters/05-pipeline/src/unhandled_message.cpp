// The log's line for an inbound message that no handler took.

#include <mutex>
#include <set>
#include <typeindex>

#include <eddy/channel.hpp>
#include <eddy/detail/handler_of_one_type.hpp>
#include <eddy/log.hpp>

namespace eddy {
namespace {

/// True once for each type. It must be cheap: a server may discard every message on purpose.
bool isNews(const std::type_info& type) {
    thread_local const std::type_info* lastSeen = nullptr;
    if (std::exchange(lastSeen, &type) == &type) {
        return false;
    }
    static std::mutex mutex;
    static auto& seen = *new std::set<std::type_index>;  // never destroyed: a loop may outlive main
    const std::scoped_lock lock{mutex};
    return seen.emplace(type).second;
}

/// Such as "shared_ptr<Ping>" and "Ping".
bool wraps(const std::string& outer, const std::string& inner) {
    return outer.ends_with(inner + ">") || outer.find(inner + ",") != std::string::npos;
}

}  // namespace

void ChannelPipeline::logUnhandled(const Message& message) const {
    if (!isNews(message.type())) {
        return;
    }
    const std::string given = detail::typeName(message.type());
    std::string line = "channel " + std::to_string(channel().id()) +
                       ": no handler took a message of type " + given + ", so it was dropped.";
    for (const Node& node : nodes()) {
        if (const auto* typed = dynamic_cast<detail::HandlerOfOneType*>(node->handler_.get())) {
            const auto [type, resembles] = typed->takenType();
            const std::string taken = detail::typeName(*type);
            if (*type != message.type() &&
                (resembles(message) || wraps(given, taken) || wraps(taken, given))) {
                line += " " + node->name() + " takes " + taken + ", but only that exact type.";
            }
        }
    }
    detail::log(LogLevel::Warning, line + " This is logged once for each type.");
}

}  // namespace eddy
