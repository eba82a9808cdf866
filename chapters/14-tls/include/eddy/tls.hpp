#pragma once

// TLS, for servers and clients. Link eddy::tls.

#include <eddy/ssl_context.hpp>
#include <eddy/ssl_exceptions.hpp>
#include <eddy/ssl_handler.hpp>
