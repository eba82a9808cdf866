#pragma once

#include <eddy/http.hpp>

#include "probe.hpp"

namespace eddy::testing {

/// A request with no body, and with `more` header lines, each of which ends with a CRLF.
inline std::string request(const std::string& methodAndUri, const std::string& more = "") {
    return methodAndUri + " HTTP/1.1\r\nHost: h\r\n" + more + "\r\n";
}

inline const std::string kChunked = "Transfer-Encoding: chunked\r\n";

/// Such as " Host=h Accept=*/*".
inline std::string listed(const HttpHeaders& fields) {
    std::string text;
    for (const auto& [name, value] : fields) {
        text.append(" ").append(name).append("=").append(value);
    }
    return text;
}

/// An HTTP handler in an embedded channel, and what comes out behind it. A head is such as "GET /a"
/// or "200"; then "body hello", however that was cut; and "end", with any trailers. An
/// HttpException is "!400", or as a user event "refused 400".
class HttpRig {
public:
    template <typename... Handlers>
    explicit HttpRig(Handlers&&... handlers)
        : embedded{std::forward<Handlers>(handlers)..., std::make_shared<Sink>(*this)} {}

    /// The peer sends each piece, and this returns what has come out since last time.
    Lines feed(const Lines& pieces) {
        for (const std::string& piece : pieces) {
            embedded.peerSends(bytesOf(piece));
        }
        return take();
    }

    Lines take() {
        embedded.runPendingTasks();
        return std::exchange(output, {});
    }

    /// Writes and flushes, and says how the write has ended.
    std::string write(Message&& message) {
        Channel& channel = embedded.channel();
        const ChannelFuture written =
            channel.writeAndFlush(std::move(message), channel.newPromise());
        embedded.runPendingTasks();
        return stateOf(written);
    }

    std::string sent() {
        embedded.runPendingTasks();
        return sentBy(embedded);
    }

    bool hasEndedCleanly() const {
        return embedded.ending() == EmbeddedChannel::Ending::EndOfStream;
    }
    bool wasReset() const { return embedded.ending() == EmbeddedChannel::Ending::Reset; }

    Lines output;
    HttpHeaders lastHeaders;
    HttpVersion lastVersion{};
    /// It runs in the callback for each message, and is given that message's line.
    std::function<void(ChannelHandlerContext&, const std::string&)> onRead = [](auto&, auto&) {};
    EmbeddedChannel embedded;

private:
    struct Sink final : ChannelHandler {
        explicit Sink(HttpRig& rig) : owner{&rig} {}

        void channelRead(ChannelHandlerContext& ctx, Message&& message) override {
            const std::string line = owner->lineFor(message);
            Lines& lines = owner->output;
            if (line.starts_with("body ") && !lines.empty() && lines.back().starts_with("body ")) {
                lines.back() += line.substr(5);
            } else {
                lines.push_back(line);
            }
            owner->onRead(ctx, line);
        }

        void channelReadComplete(ChannelHandlerContext& ctx) override { ctx.flush(); }

        void userEventTriggered(ChannelHandlerContext& ctx, Message&& event) override {
            if (event.is<HttpException>()) {
                owner->output.push_back("refused " +
                                        std::to_string(event.as<HttpException>().status()));
            }
            ctx.fireUserEventTriggered(std::move(event));
        }

        void exceptionCaught(ChannelHandlerContext& /*ctx*/,
                             const std::exception_ptr& cause) override {
            try {
                std::rethrow_exception(cause);
            } catch (const HttpException& why) {
                owner->output.push_back("!" + std::to_string(why.status()));
            } catch (...) {
                owner->output.push_back("!" + kindOf(cause));
            }
        }

        HttpRig* owner;
    };

    std::string lineFor(Message& message) {
        if (const auto* head = headIn<HttpRequest, FullHttpRequest>(message)) {
            std::tie(lastHeaders, lastVersion) = std::tie(head->headers, head->version);
            return head->method + " " + head->uri + restOf<FullHttpRequest>(message);
        }
        if (const auto* head = headIn<HttpResponse, FullHttpResponse>(message)) {
            std::tie(lastHeaders, lastVersion) = std::tie(head->headers, head->version);
            return std::to_string(head->status) + restOf<FullHttpResponse>(message);
        }
        if (message.is<HttpContent>()) {
            return "body " + message.as<HttpContent>().content.toString();
        }
        if (message.is<LastHttpContent>()) {
            return "end" + listed(message.as<LastHttpContent>().trailers);
        }
        return "bytes " + message.as<ByteBuf>().toString();
    }

    template <typename Full>
    static std::string restOf(const Message& message) {
        return message.is<Full>() ? " [" + message.as<Full>().content.toString() + "]" +
                                        listed(message.as<Full>().trailers)
                                  : "";
    }
};

inline FullHttpResponse ok(std::string_view body = "") {
    return {{}, bytesOf(body)};
}

/// What `ok(body)` is sent as, with `more` header lines.
inline std::string okBytes(const std::string& body = "", const std::string& more = "") {
    return "HTTP/1.1 200 OK\r\n" + more + "Content-Length: " + std::to_string(body.size()) +
           "\r\n\r\n" + body;
}

}  // namespace eddy::testing
