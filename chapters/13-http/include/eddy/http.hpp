#pragma once

// HTTP/1.1, WebSocket and files. They are not in <eddy/eddy.hpp>, since a program that has
// `using namespace eddy` may well have an HttpRequest of its own.

#include <eddy/file_region.hpp>
#include <eddy/file_region_handler.hpp>
#include <eddy/http_client_codec.hpp>
#include <eddy/http_decoders.hpp>
#include <eddy/http_encoders.hpp>
#include <eddy/http_object_aggregator.hpp>
#include <eddy/http_server_codec.hpp>
#include <eddy/query_string_decoder.hpp>
#include <eddy/websocket_server_protocol_handler.hpp>
