#pragma once

// The transport on io_uring. A program that includes this links eddy::uring.

#include <eddy/eddy.hpp>
#include <eddy/io_uring.hpp>
#include <eddy/io_uring_event_loop.hpp>
#include <eddy/io_uring_socket_channel.hpp>
