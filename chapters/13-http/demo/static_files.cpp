#include "static_files.hpp"

#include <array>
#include <system_error>

#include <eddy/detail/http_syntax.hpp>

#include "byte_range.hpp"
#include "http_date.hpp"

namespace eddy::ch13 {
namespace {

constexpr auto kContentTypes = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"css", "text/css; charset=utf-8"},
    {"gif", "image/gif"},
    {"htm", "text/html; charset=utf-8"},
    {"html", "text/html; charset=utf-8"},
    {"ico", "image/x-icon"},
    {"jpeg", "image/jpeg"},
    {"jpg", "image/jpeg"},
    {"js", "text/javascript; charset=utf-8"},
    {"json", "application/json"},
    {"md", "text/plain; charset=utf-8"},
    {"mjs", "text/javascript; charset=utf-8"},
    {"mp3", "audio/mpeg"},
    {"mp4", "video/mp4"},
    {"pdf", "application/pdf"},
    {"png", "image/png"},
    {"svg", "image/svg+xml"},
    {"txt", "text/plain; charset=utf-8"},
    {"wasm", "application/wasm"},
    {"webp", "image/webp"},
    {"woff2", "font/woff2"},
    {"xml", "application/xml"},
});

std::string_view contentTypeOf(std::string_view path) {
    const std::string_view suffix = path.substr(path.rfind('.') + 1);
    for (const auto& [known, type] : kContentTypes) {
        if (detail::equalsIgnoringCase(suffix, known)) {
            return type;
        }
    }
    return "application/octet-stream";
}

/// A path that leads outside is simply not found, so that nobody learns what is there.
FullHttpResponse failureToOpen(int error) {
    if (error == EACCES) {
        return plainTextResponse(403, "the server may not read that\n");
    }
    if (error == EMFILE || error == ENFILE || error == ENOMEM || error == EAGAIN) {
        return plainTextResponse(503, "the server cannot open a file just now\n");
    }
    return plainTextResponse(404, "there is no such file\n");
}

/// A folder's address must end with a slash, or its page's links would start from its parent. The
/// location is relative: a path that starts with two slashes would name another site.
FullHttpResponse redirectToFolder(std::string_view uri) {
    const std::string_view path = detail::takeUpTo('?', uri);
    std::string location = "./" + std::string{path.substr(path.rfind('/') + 1)} + "/";
    location += uri.empty() ? "" : "?" + std::string{uri};
    return {{.status = 301, .headers = {{"Location", location}}}};
}

bool clientHasIt(const HttpRequest& request, std::time_t modified) {
    if (const auto tags = request.headers.get("If-None-Match")) {
        return tags == "*";  // it overrules a date, and we give out no tags
    }
    const auto since = request.headers.get("If-Modified-Since");
    return since && timeIn(*since) >= modified;
}

/// A client may ask for the file only if it is still the one that it has part of.
bool hasChangedUnderClient(const HttpRequest& request, std::time_t modified) {
    if (const auto tags = request.headers.get("If-Match")) {
        return tags != "*";
    }
    const auto since = request.headers.get("If-Unmodified-Since");
    return since && timeIn(*since).value_or(modified) < modified;
}

/// A client that resumes a download names the version that it has, and gets all of any other.
std::optional<ByteRange> rangeOf(const HttpRequest& request, const FileRegion& file,
                                 std::string_view version) {
    const auto range = request.headers.get("Range");
    const bool applies = range && request.method == "GET" &&
                         request.headers.get("If-Range").value_or(version) == version;
    return applies ? rangeIn(*range, file.count()) : std::nullopt;
}

void sendFile(ChannelHandlerContext& ctx, const HttpRequest& request, FileRegion file,
              std::time_t modified, std::string_view type) {
    const std::string version = httpDate(modified);
    HttpResponse head{.headers = {{"Last-Modified", version}, {"Cache-Control", "no-cache"}}};
    if (hasChangedUnderClient(request, modified)) {
        respond(ctx, {{.status = 412}});
        return;
    }
    if (clientHasIt(request, modified)) {
        respond(ctx, {{.status = 304, .headers = std::move(head.headers)}});
        return;
    }
    if (const std::optional<ByteRange> range = rangeOf(request, file, version)) {
        const std::string ofAll = "/" + std::to_string(file.count());
        if (range->count == 0) {
            respond(ctx, {{.status = 416, .headers = {{"Content-Range", "bytes *" + ofAll}}}});
            return;
        }
        const std::string last = std::to_string(range->offset + range->count - 1);
        head.status = 206;
        head.headers.add("Content-Range",
                         "bytes " + std::to_string(range->offset) + "-" + last + ofAll);
        file = file.slice(range->offset, range->count);
    }
    head.headers.add("Date", httpDateNow()).add("Accept-Ranges", "bytes").add("Content-Type", type);
    head.headers.add("Content-Length", std::to_string(file.count()));
    ctx.write(std::move(head));
    ctx.write(std::move(file));
    ctx.write(LastHttpContent{});
}

}  // namespace

void respond(ChannelHandlerContext& ctx, FullHttpResponse response) {
    response.headers.add("Date", httpDateNow());
    ctx.write(std::move(response));
}

void serveFile(ChannelHandlerContext& ctx, const HttpRequest& request, const Folder& root,
               std::string path) {
    const bool wantsIndex = path.ends_with('/');
    path += wantsIndex ? "index.html" : "";
    try {
        Folder::Entry entry = root.open(path);
        if (entry.file) {
            const std::time_t modified = std::min(entry.modified, std::time(nullptr));
            sendFile(ctx, request, std::move(*entry.file), modified, contentTypeOf(path));
        } else {
            respond(ctx, wantsIndex ? failureToOpen(EISDIR) : redirectToFolder(request.uri));
        }
    } catch (const std::system_error& error) {
        respond(ctx, failureToOpen(error.code().value()));
    }
}

}  // namespace eddy::ch13
