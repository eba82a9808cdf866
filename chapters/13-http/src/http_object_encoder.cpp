#include <array>
#include <charconv>

#include <eddy/channel.hpp>
#include <eddy/detail/http_object_encoder.hpp>
#include <eddy/detail/http_syntax.hpp>
#include <eddy/file_region.hpp>

namespace eddy::detail {
namespace {

std::string_view nameOfVersion(HttpVersion version) noexcept {
    return version == HttpVersion::Http10 ? "HTTP/1.0" : "HTTP/1.1";
}

std::string inHexadecimal(std::uint64_t number) {
    std::array<char, 16> digits{};
    return {digits.data(), std::to_chars(digits.begin(), digits.end(), number, 16).ptr};
}

void addFields(Outgoing& out, const HttpHeaders& fields) {
    for (const auto& [name, value] : fields) {
        out << name << ": " << value << "\r\n";
    }
}

/// Chooses a framing for a head that states none, and says so.
HttpFraming announceFraming(Outgoing& out, std::optional<std::uint64_t> length,
                            HttpVersion version) {
    if (length) {
        out << "Content-Length: " << std::to_string(*length) << "\r\n";
        return {HttpFraming::Kind::Length, *length};
    }
    if (version == HttpVersion::Http10) {
        return {HttpFraming::Kind::UntilClose};
    }
    out << "Transfer-Encoding: chunked\r\n";
    return {HttpFraming::Kind::Chunked};
}

/// Writes that are still queued fail with `cause` too. A handler hears only of the first failure.
void resetFor(Channel& channel, const std::exception_ptr& cause) {
    if (channel.inEventLoop()) {
        channel.unsafe().close({}, cause);
    } else {
        channel.abort();
    }
}

}  // namespace

template <typename Head, typename Full>
Outgoing HttpObjectEncoder::encode(ChannelHandlerContext& ctx, Message& message,
                                   const auto& begin) {
    const bool wasInMessage = isInMessage();
    Outgoing out{ctx.alloc()};
    try {
        if (wasInMessage) {
            addPart(out, std::move(message));
        } else if (message.is<Full>()) {
            auto& full = message.as<Full>();
            const std::size_t size = full.content.readableBytes();
            const bool needsChunks = !full.trailers.empty() && full.version == HttpVersion::Http11;
            begin(out, full, needsChunks ? Length{} : size);
            addContent(out, std::move(full.content), size);
            end(out, full.trailers);
        } else if (message.is<Head>()) {
            begin(out, message.as<Head>(), Length{});
        } else if (!message.is<ByteBuf>() || message.as<ByteBuf>().isReadable()) {
            throw EncoderException{"a message must start with its head, and not with this " +
                                   typeName(message.type())};
        }
    } catch (const CodecException& mistake) {
        framing_.reset();
        const auto cause = std::make_exception_ptr(EncoderException{mistake.what()});
        if (wasInMessage) {  // whatever came next would be read as the rest of this one
            resetFor(ctx.channel(), cause);
        }
        std::rethrow_exception(cause);
    }
    return out;
}

Outgoing HttpObjectEncoder::encodeRequest(ChannelHandlerContext& ctx, Message&& message) {
    return encode<HttpRequest, FullHttpRequest>(
        ctx, message,
        [&, isWhole = message.is<FullHttpRequest>()](Outgoing& out, HttpRequest& head,
                                                     Length length) {
            beginRequest(out, head, isWhole ? length : 0);
        });
}

Outgoing HttpObjectEncoder::encodeResponse(ChannelHandlerContext& ctx, Message&& message,
                                           std::string_view method) {
    return encode<HttpResponse, FullHttpResponse>(
        ctx, message, [&](Outgoing& out, HttpResponse& head, Length length) {
            beginResponse(out, head, length, method);
        });
}

void HttpObjectEncoder::beginRequest(Outgoing& out, const HttpRequest& head, Length length) {
    if (!isToken(head.method) || !isRequestTarget(head.uri)) {
        throw EncoderException{"a method must be a token, and a uri such as /a%20b"};
    }
    if (head.version == HttpVersion::Http11 && head.headers.count("Host") != 1) {
        throw EncoderException{"a request of HTTP/1.1 needs one Host header"};
    }
    out << head.method << " " << head.uri << " " << nameOfVersion(head.version) << "\r\n";
    addFields(out, head.headers);
    framing_ = statedFraming(head.headers, head.version);
    const bool expectsBody = head.method == "POST" || head.method == "PUT";
    if (!framing_) {
        framing_ = length != 0U || expectsBody ? announceFraming(out, length, head.version)
                                               : HttpFraming{.length = 0};
    }
    out << "\r\n";
}

void HttpObjectEncoder::beginResponse(Outgoing& out, HttpResponse& head, Length length,
                                      std::string_view method) {
    if (head.status < 100 || head.status > 999) {
        throw EncoderException{"a status has three digits, unlike " + std::to_string(head.status)};
    }
    dropsContent_ = !responseHasBody(method, head.status);
    // The answer to HEAD describes the body that GET would have had, and a 304 may.
    const bool describesBody = responseHasBody(method == "HEAD" ? "GET" : method, head.status);
    if (!describesBody && head.status != 304) {
        head.headers.remove("Content-Length").remove("Transfer-Encoding");
    }
    out << nameOfVersion(head.version) << " " << std::to_string(head.status) << " "
        << reasonPhrase(head.status) << "\r\n";
    addFields(out, head.headers);
    framing_ = statedFraming(head.headers, head.version);
    if (!framing_ && describesBody) {
        framing_ = announceFraming(out, length, head.version);
    }
    if (dropsContent_) {
        framing_ = HttpFraming{.length = 0};
    }
    out << "\r\n";
}

void HttpObjectEncoder::addPart(Outgoing& out, Message&& part) {
    if (part.is<HttpContent>()) {
        addPart(out, std::move(part.as<HttpContent>().content));
    } else if (part.is<LastHttpContent>()) {
        end(out, part.as<LastHttpContent>().trailers);
    } else if (part.is<ByteBuf>() || part.is<FileRegion>()) {
        const std::uint64_t size =
            part.is<ByteBuf>() ? part.as<ByteBuf>().readableBytes() : part.as<FileRegion>().count();
        addContent(out, std::move(part), size);
    } else {
        throw EncoderException{"a body goes on until its LastHttpContent, and cannot have this " +
                               typeName(part.type())};
    }
}

void HttpObjectEncoder::addContent(Outgoing& out, Message&& content, std::uint64_t size) {
    if (size == 0 || dropsContent_) {
        return;  // an empty chunk would end the body
    }
    if (framing_->kind == HttpFraming::Kind::Chunked) {
        out << inHexadecimal(size) << "\r\n";
        out.addBody(std::move(content));
        out << "\r\n";
        return;
    }
    if (framing_->kind == HttpFraming::Kind::Length) {
        if (size > framing_->length) {
            throw EncoderException{"a body is longer than its head has said"};
        }
        framing_->length -= size;
    }
    out.addBody(std::move(content));
}

void HttpObjectEncoder::end(Outgoing& out, const HttpHeaders& trailers) {
    if (framing_->length > 0) {
        throw EncoderException{"a body is shorter than its Content-Length"};
    }
    if (framing_->kind == HttpFraming::Kind::Chunked) {
        requireFitForTrailers(trailers);
        out << "0\r\n";
        addFields(out, trailers);
        out << "\r\n";
    }
    framing_.reset();
}

}  // namespace eddy::detail
