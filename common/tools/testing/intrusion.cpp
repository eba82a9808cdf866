#include "testing/intrusion.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <cstdlib>

#include "support/deadline.hpp"

namespace eddy::testing {

void* OnOwnPages::operator new(std::size_t size) {
    const auto page = static_cast<std::size_t>(::sysconf(_SC_PAGESIZE));
    return std::aligned_alloc(page, (size + page - 1) / page * page);
}

void OnOwnPages::operator delete(void* memory) noexcept {
    std::free(memory);
}

Intrusion::Intrusion(void* pages, std::size_t size, std::function<void()> rival)
    : pages_{pages}, size_{size}, rival_{[this, rival = std::move(rival)] {
          rivalMayRun_.wait(false);
          rival();
          rivalHasRun_ = true;
      }} {
    current = this;
    struct sigaction action{};
    action.sa_handler = onFault;
    ::sigaction(SIGSEGV, &action, &previous_);
    ::mprotect(pages_, size_, PROT_READ);
}

Intrusion::~Intrusion() {
    letRivalIn();
}

void Intrusion::onFault(int /*signal*/) {
    Intrusion& self = *current;
    self.letRivalIn();
    // The rival may be waiting for a lock that lies elsewhere, and that this thread holds.
    const TimePoint deadline = support::now() + (support::kPatience / 5);
    while (!self.rivalHasRun_ && support::now() < deadline) {
        std::this_thread::yield();
    }
}

void Intrusion::letRivalIn() {
    ::mprotect(pages_, size_, PROT_READ | PROT_WRITE);
    ::sigaction(SIGSEGV, &previous_, nullptr);
    rivalMayRun_ = true;
    rivalMayRun_.notify_one();
}

}  // namespace eddy::testing
