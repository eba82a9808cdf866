// Says what the request decoder makes of some reads, for test_h11.py.
//
// A line of input is one connection's reads, in hexadecimal, with spaces between. A line of output
// has a word for each whole request, and "refused" if the decoder threw. The word is the request's
// method, uri, headers, body and trailers, each in hexadecimal, with commas between.

#include <iostream>
#include <sstream>

#include <eddy/eddy.hpp>
#include <eddy/http.hpp>

namespace {

using namespace eddy;

std::string hexOf(std::string_view bytes) {
    constexpr std::string_view kDigits = "0123456789abcdef";
    std::string text;
    for (const char c : bytes) {
        const auto byte = static_cast<unsigned char>(c);
        text += {kDigits[byte / 16], kDigits[byte % 16]};
    }
    return text;
}

std::string hexOf(const HttpHeaders& fields) {
    std::string lines;
    for (const auto& [name, value] : fields) {
        lines.append(name).append(":").append(value).append("\n");
    }
    return hexOf(lines);
}

class Reporter final : public ChannelHandler {
    void channelRead(ChannelHandlerContext& /*ctx*/, Message&& message) override {
        if (message.is<HttpRequest>()) {
            const auto& [method, uri, version, headers] = message.as<HttpRequest>();
            word_ = hexOf(method) + "," + hexOf(uri) + "," + hexOf(headers) + ",";
        } else if (message.is<HttpContent>()) {
            word_ += hexOf(message.as<HttpContent>().content.view());
        } else {
            std::cout << word_ << "," << hexOf(message.as<LastHttpContent>().trailers) << " ";
        }
    }

    void exceptionCaught(ChannelHandlerContext& /*ctx*/,
                         const std::exception_ptr& /*cause*/) override {
        std::cout << "refused";
    }

    std::string word_;
};

}  // namespace

int main() {
    for (std::string line; std::getline(std::cin, line); std::cout << "\n") {
        EmbeddedChannel channel{std::make_shared<HttpRequestDecoder>(),
                                std::make_shared<Reporter>()};
        std::istringstream reads{line};
        for (std::string read; reads >> read;) {
            ByteBuf bytes;
            for (std::size_t at = 0; at < read.size(); at += 2) {
                bytes.writeU8(std::stoi(read.substr(at, 2), nullptr, 16));
            }
            channel.writeInbound(std::move(bytes));
        }
        channel.finish();
    }
}
