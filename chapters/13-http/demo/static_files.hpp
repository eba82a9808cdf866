#pragma once

#include <eddy/http.hpp>

#include "folder.hpp"

namespace eddy::ch13 {

/// Adds the Date, and writes it.
void respond(ChannelHandlerContext& ctx, FullHttpResponse response);

/// Writes the response to a GET or a HEAD of `path`, which has no escapes left. A folder stands for
/// its index.html.
void serveFile(ChannelHandlerContext& ctx, const HttpRequest& request, const Folder& root,
               std::string path);

}  // namespace eddy::ch13
