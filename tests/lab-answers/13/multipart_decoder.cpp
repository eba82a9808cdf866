#include "multipart_decoder.hpp"

#include <utility>

#include <eddy/detail/http_syntax.hpp>

namespace eddy::ch13 {

// lab: begin code
namespace {

/// Nothing if it is not a form's type. Empty if it is, and has no boundary.
std::optional<std::string_view> boundaryIn(std::string_view type) {
    const auto takeItem = [&type] { return detail::withoutBlanks(detail::takeUpTo(';', type)); };
    if (!detail::equalsIgnoringCase(takeItem(), "multipart/form-data")) {
        return std::nullopt;
    }
    while (!type.empty()) {
        std::string_view value = takeItem();
        if (detail::equalsIgnoringCase(detail::takeUpTo('=', value), "boundary")) {
            const bool isQuoted = value.size() > 1 && value.front() == '"' && value.back() == '"';
            return isQuoted ? value.substr(1, value.size() - 2) : value;
        }
    }
    return "";
}

/// Where `delimiter` is, or else the first place at which more bytes could complete it.
std::size_t firstPlaceFor(std::string_view delimiter, std::string_view bytes) {
    std::size_t at = bytes.find('\r');
    while (at != std::string_view::npos &&
           !delimiter.starts_with(bytes.substr(at, delimiter.size()))) {
        at = bytes.find('\r', at + 1);
    }
    return std::min(at, bytes.size());
}

}  // namespace

MultipartDecoder::MultipartDecoder(std::size_t maxHeadSize) : maxHeadSize_{maxHeadSize} {}

void MultipartDecoder::channelRead(ChannelHandlerContext& ctx, Message&& message) {
    if (message.is<HttpRequest>()) {
        begin(message.as<HttpRequest>());
    } else if (message.is<HttpContent>() && place_ != Place::NoForm) {
        if (place_ != Place::Epilogue && place_ != Place::Failed) {
            kept_.writeBytes(message.as<HttpContent>().content);
            while (step(ctx)) {
            }
            kept_ = place_ == Place::Epilogue ? ByteBuf{} : kept_.copy();
        }
        return;
    } else if (message.is<LastHttpContent>() && place_ == Place::Failed) {
        return;
    } else if (message.is<LastHttpContent>() && place_ != Place::NoForm &&
               place_ != Place::Epilogue) {
        fail(400, "the form has no last delimiter");
    }
    ctx.fireChannelRead(std::move(message));
}

void MultipartDecoder::begin(const HttpRequest& request) {
    place_ = Place::NoForm;
    if (const auto boundary = boundaryIn(request.headers.get("Content-Type").value_or(""))) {
        if (boundary->empty() || boundary->size() > 70) {
            fail(400, "a form needs a boundary of 1 to 70 characters");
        }
        delimiter_ = "\r\n--" + std::string{*boundary};
        kept_ = ByteBuf::copyOf("\r\n");  // so that the first delimiter is like the others
        place_ = Place::Preamble;
    }
}

/// Returns whether there may be more to do.
bool MultipartDecoder::step(ChannelHandlerContext& ctx) {
    if (place_ == Place::AfterDelimiter) {
        return takeAfterDelimiter();
    }
    if (place_ == Place::Head) {
        return takeHeadLine(ctx);
    }
    return place_ != Place::Epilogue && takeUpToDelimiter(ctx);
}

bool MultipartDecoder::takeUpToDelimiter(ChannelHandlerContext& ctx) {
    ByteBuf before = kept_.readBytes(firstPlaceFor(delimiter_, kept_.view()));
    if (place_ == Place::Content && before.isReadable()) {
        ctx.fireChannelRead(PartContent{std::move(before)});
    }
    if (kept_.readableBytes() < delimiter_.size()) {
        return false;
    }
    kept_.skipBytes(delimiter_.size());
    if (std::exchange(place_, Place::AfterDelimiter) == Place::Content) {
        ctx.fireChannelRead(PartEnd{});
    }
    return true;
}

bool MultipartDecoder::takeAfterDelimiter() {
    if (kept_.readableBytes() < 2) {
        return false;
    }
    const std::string_view next = kept_.view().substr(0, 2);
    if (next != "\r\n" && next != "--") {
        fail(400, "a delimiter is followed by neither a part nor the end");
    }
    place_ = next == "--" ? Place::Epilogue : Place::Head;
    kept_.skipBytes(2);
    fields_ = {};
    headSize_ = 0;
    return true;
}

bool MultipartDecoder::takeHeadLine(ChannelHandlerContext& ctx) {
    const std::size_t end = kept_.view().find("\r\n");
    const bool isWhole = end != std::string_view::npos;
    if (headSize_ + (isWhole ? end + 2 : kept_.readableBytes()) > maxHeadSize_) {
        fail(431, "a part's head is too long");
    }
    if (!isWhole) {
        return false;
    }
    std::string_view line = kept_.view().substr(0, end);
    kept_.skipBytes(end + 2);
    headSize_ += end + 2;
    if (line.empty()) {
        place_ = Place::Content;
        ctx.fireChannelRead(PartHead{std::move(fields_)});
        return true;
    }
    const std::string_view name = detail::takeUpTo(':', line);
    if (name.size() == end || !detail::isToken(name) || !detail::isFieldValue(line)) {
        fail(400, "a line of a part's head is not a field");
    }
    fields_.add(name, line);
    return true;
}

void MultipartDecoder::fail(int status, const std::string& why) {
    place_ = Place::Failed;
    kept_ = {};
    throw HttpException{status, why};
}
// lab: end code

}  // namespace eddy::ch13
