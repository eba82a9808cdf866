#include <cstdint>
#include <stdexcept>
#include <string>

#include <eddy/socket_options.hpp>

namespace eddy::detail {
namespace {

// Linux's own limits. It would say only "Invalid argument", and not until there was a socket.
constexpr int kMostKeepAliveSeconds = 32767;
constexpr int kMostKeepAliveProbes = 127;

void requireFromOneTo(int most, std::int64_t value, const std::string& unit) {
    if (value < 1 || value > most) {
        throw std::invalid_argument{"it must be from 1 to " + std::to_string(most) + " " + unit +
                                    ", not " + std::to_string(value)};
    }
}

}  // namespace

void requireKeepAliveTime(const std::chrono::seconds& time) {
    requireFromOneTo(kMostKeepAliveSeconds, time.count(), "seconds");
}

void requireKeepAliveCount(const int& count) {
    requireFromOneTo(kMostKeepAliveProbes, count, "probes");
}

void requireLingerThatCannotBlock(const int& seconds) {
    requireAtLeast<-1>(seconds);
    if (seconds > 0) {
        throw std::invalid_argument{
            "a positive time would block the loop in close(2); use closeGracefully to wait for the "
            "peer"};
    }
}

}  // namespace eddy::detail
