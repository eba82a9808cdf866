#pragma once

// The one header for a program that uses coroutines.

#include <eddy/conversation.hpp>
#include <eddy/coroutine.hpp>
#include <eddy/coroutine_combiners.hpp>
#include <eddy/coroutine_handler.hpp>
#include <eddy/eddy.hpp>
#include <eddy/spawn.hpp>
