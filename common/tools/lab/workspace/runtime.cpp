// What a lab's tests and its demo both need.

#include <cstdio>
#include <cstdlib>

#include "lab/workspace/prelude.hpp"

void eddy::lab::reportTodo(const char* task) noexcept {
    std::fprintf(stderr, "TODO: the task '%s' is not written yet\n", task);
    std::fflush(nullptr);
    std::_Exit(EXIT_FAILURE);
}

// The sanitizers dictate these names.
// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming)

// The leak check needs ptrace, which gdb, strace and many containers take away.
extern "C" const char* __asan_default_options() {
    return "detect_leaks=0:abort_on_error=1:handle_abort=1:quarantine_size_mb=32:"
           "stack_trace_format='    #%n %S %f'";
}

extern "C" const char* __ubsan_default_options() {
    return "print_stacktrace=1:abort_on_error=1:stack_trace_format='    #%n %S %f'";
}

// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)
