#include <algorithm>
#include <utility>

#include <eddy/channel.hpp>
#include <eddy/detail/codec_support.hpp>
#include <eddy/detail/http_object_decoder.hpp>
#include <eddy/detail/http_syntax.hpp>

namespace eddy::detail {

// lab: begin decoding
HttpObjectDecoder::HttpObjectDecoder(const HttpDecoderConfig& config)
    : config_{checkedMaxFrameLength(config.maxInitialLineLength),
              checkedMaxFrameLength(config.maxHeaderSize),
              checkedMaxFrameLength(config.maxHeaderCount)} {}

void HttpObjectDecoder::decode(ChannelHandlerContext& /*ctx*/, ByteBuf& in,
                               std::vector<Message>& out) {
    try {
        takeNextPart(in, out);
    } catch (...) {
        part_ = Part::Nothing;  // we no longer know where the next message starts
        in.skipBytes(in.readableBytes());
        throw;
    }
}

void HttpObjectDecoder::takeNextPart(ByteBuf& in, std::vector<Message>& out) {
    if (part_ == Part::Nothing) {
        in.skipBytes(in.readableBytes());
    } else if (part_ == Part::ContentUntilClose) {
        out.emplace_back(HttpContent{in.readBytes(in.readableBytes())});
    } else if (part_ == Part::Content || part_ == Part::ChunkData) {
        takeContent(in, out);
    } else if (const std::optional<std::string_view> line = takeLine(in)) {
        onLine(*line, out);
    }
}

/// The view lasts until more is written to `in`.
std::optional<std::string_view> HttpObjectDecoder::takeLine(ByteBuf& in) {
    const std::size_t newline = in.view().find('\n', std::exchange(searched_, 0));
    std::string_view line = in.view().substr(0, newline);
    const bool hasCr = line.ends_with('\r');
    line.remove_suffix(hasCr ? 1 : 0);
    requireRoomFor(line.size());
    if (newline == std::string_view::npos) {
        searched_ = in.readableBytes();
        return std::nullopt;
    }
    if (!hasCr) {
        throw HttpException{400, "a line ends with LF and not CRLF"};
    }
    in.skipBytes(newline + 1);
    return line;
}

void HttpObjectDecoder::requireRoomFor(std::size_t lineLength) const {
    const auto require = [](std::size_t length, std::size_t most, int status, const char* what) {
        if (length > most) {
            throw HttpException{status, what + (" past " + std::to_string(most) + " bytes")};
        }
    };
    if (part_ == Part::StartLine) {
        require(lineLength, config_.maxInitialLineLength, 414, "the first line goes");
    } else if (part_ == Part::ChunkSize) {
        require(lineLength, config_.maxInitialLineLength, 400, "a chunk's size line goes");
    } else if (part_ != Part::ChunkEnd) {
        require(fieldBytes_ + lineLength, config_.maxHeaderSize, 431, "the header fields go");
    } else if (lineLength > 0) {
        throw HttpException{400, "a chunk is longer than its size"};
    }
}

void HttpObjectDecoder::onLine(std::string_view line, std::vector<Message>& out) {
    if (part_ == Part::StartLine) {
        // Some clients send a CRLF after a body, so one empty line is forgiven.
        skippedEmptyLine_ = line.empty() && !skippedEmptyLine_;
        if (!skippedEmptyLine_) {
            onStartLine(line);
            part_ = Part::Header;
        }
    } else if (part_ == Part::ChunkSize) {
        left_ = chunkSizeIn(line);
        part_ = left_ > 0 ? Part::ChunkData : Part::Trailer;
    } else if (part_ == Part::ChunkEnd) {
        part_ = Part::ChunkSize;
    } else if (!line.empty()) {
        addField(line);
    } else if (part_ == Part::Header) {
        beginBody(onHeaders(takeFields(), out), out);
    } else {
        endMessage(out);
    }
}

void HttpObjectDecoder::addField(std::string_view line) {
    const std::string_view name = line.substr(0, tokenLength(line));
    if (name.empty() || !line.substr(name.size()).starts_with(':')) {
        throw HttpException{400, "a header line does not start with a name and a colon"};
    }
    const std::string_view value = line.substr(name.size() + 1);
    if (!isFieldValue(value)) {
        throw HttpException{400, "a header's value has a control character"};
    }
    if (fields_.size() == config_.maxHeaderCount) {
        throw HttpException{431, "there are over " + std::to_string(fields_.size()) + " fields"};
    }
    fields_.add(name, value);
    fieldBytes_ += line.size();
}

HttpHeaders HttpObjectDecoder::takeFields() {
    fieldBytes_ = 0;
    return std::exchange(fields_, {});
}

void HttpObjectDecoder::beginBody(HttpFraming framing, std::vector<Message>& out) {
    left_ = framing.length;
    if (framing.kind == HttpFraming::Kind::Chunked) {
        part_ = Part::ChunkSize;
    } else if (framing.kind == HttpFraming::Kind::UntilClose) {
        part_ = Part::ContentUntilClose;
    } else if (left_ > 0) {
        part_ = Part::Content;
    } else {
        endMessage(out);  // now, since `decode` is not called again until more bytes come
    }
}

void HttpObjectDecoder::takeContent(ByteBuf& in, std::vector<Message>& out) {
    const std::size_t size = std::min<std::uint64_t>(left_, in.readableBytes());
    out.emplace_back(HttpContent{in.readBytes(size)});
    left_ -= size;
    if (left_ == 0 && part_ == Part::ChunkData) {
        part_ = Part::ChunkEnd;
    } else if (left_ == 0) {
        endMessage(out);
    }
}

void HttpObjectDecoder::endMessage(std::vector<Message>& out) {
    requireFitForTrailers(fields_);
    out.emplace_back(LastHttpContent{takeFields()});
    part_ = Part::StartLine;
}

void HttpObjectDecoder::decodeLast(ChannelHandlerContext& ctx, ByteBuf& /*in*/,
                                   std::vector<Message>& out) {
    if (part_ == Part::ContentUntilClose && !ctx.channel().unsafe().wasCut()) {
        endMessage(out);
    } else if (isInMessage()) {
        part_ = Part::Nothing;
        throw HttpException{400, "the input ended inside a message"};
    }
}

bool HttpObjectDecoder::isInMessage() const noexcept {
    return part_ == Part::StartLine ? searched_ > 0 : part_ != Part::Nothing;
}
// lab: end decoding

}  // namespace eddy::detail
