#include "testing/intrusion.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <cstdlib>

#include "support/deadline.hpp"

namespace eddy::testing {
namespace {

std::size_t pageSize() noexcept {
    return static_cast<std::size_t>(::sysconf(_SC_PAGESIZE));
}

}  // namespace

void* allocateSplit(std::size_t size, std::size_t offset) {
    const std::size_t page = pageSize();
    const std::size_t gap = (page - (offset % page)) % page;
    return static_cast<char*>(std::aligned_alloc(page, (gap + size + page - 1) / page * page)) +
           gap;
}

void freeSplit(void* memory) noexcept {
    std::free(static_cast<char*>(memory) - (reinterpret_cast<std::uintptr_t>(memory) % pageSize()));
}

void* OnOwnPages::operator new(std::size_t size) {
    return allocateSplit(size, 0);
}

void OnOwnPages::operator delete(void* memory) noexcept {
    freeSplit(memory);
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
