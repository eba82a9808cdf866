#include "lab/tool/workers.hpp"

#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <iostream>
#include <map>

#include <eddy/errors.hpp>

namespace eddy::lab {
namespace {

pid_t startWorker(const std::function<void()>& work) {
    const pid_t child = ::fork();
    if (child < 0) {
        detail::throwErrno("fork");
    }
    if (child > 0) {
        return child;
    }
    // It leaves with _exit, since the parent's temporary folders are not its own to remove.
    ::prctl(PR_SET_PDEATHSIG, SIGKILL);
    try {
        work();
        ::_exit(EXIT_SUCCESS);
    } catch (const std::exception& error) {
        std::cerr << "eddy-lab: " << error.what() << "\n";
        ::_exit(EXIT_FAILURE);
    }
}

}  // namespace

void inWorkers(std::size_t count, std::size_t jobs, const std::function<void(std::size_t)>& work,
               const std::function<void(std::size_t, bool)>& done) {
    std::map<pid_t, std::size_t> running;
    for (std::size_t next = 0; next < count || !running.empty();) {
        if (next < count && running.size() < jobs) {
            std::cout.flush();  // or the child would have a copy to print
            running[startWorker([&work, next] { work(next); })] = next;
            ++next;
            continue;
        }
        int status = 0;
        if (const auto ended = running.extract(::wait(&status))) {
            done(ended.mapped(), status == 0);
        }
    }
}

}  // namespace eddy::lab
