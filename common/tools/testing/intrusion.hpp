#pragma once

#include <atomic>
#include <csignal>
#include <cstddef>
#include <functional>
#include <thread>

namespace eddy::testing {

/// A base for a class whose objects must each have whole pages of memory to themselves.
struct OnOwnPages {
    static void* operator new(std::size_t size);
    static void operator delete(void* memory) noexcept;
};

/// Whole pages, one of which starts `offset` bytes into the result.
void* allocateSplit(std::size_t size, std::size_t offset);
void freeSplit(void* memory) noexcept;

/// Like OnOwnPages, but a new page starts near the end of the object's `Base`. So an Intrusion can
/// let the writes to that part go by.
template <typename Base>
struct PagedBehind {
    /// The object's own members may begin in the padding at the end of `Base`.
    static constexpr std::size_t kSplit = sizeof(Base) - alignof(Base);

    static void* operator new(std::size_t size) { return allocateSplit(size, kSplit); }
    static void operator delete(void* memory) noexcept { freeSplit(memory); }
};

/// Forces a race, whatever the code under test is made of. While this lives, the first thread to
/// write to `object` is stopped just before it does, and another thread runs `rival`. So `rival`
/// falls between a load and its store, but never inside an atomic operation.
///
/// The object's pages are read-only until then, and the stop is a SIGSEGV: in gdb, continue past
/// it. The thread sanitizer holds a lock round each atomic, so it cannot be used there.
class Intrusion {
public:
    template <std::derived_from<OnOwnPages> Object>
    Intrusion(Object& object, std::function<void()> rival)
        : Intrusion{&object, sizeof(Object), std::move(rival)} {}

    template <typename Object, typename Base>
    Intrusion(Object& object, const PagedBehind<Base>& /*layout*/, std::function<void()> rival)
        : Intrusion{reinterpret_cast<char*>(&object) + PagedBehind<Base>::kSplit,
                    sizeof(Object) - PagedBehind<Base>::kSplit, std::move(rival)} {}

    Intrusion(const Intrusion&) = delete;
    Intrusion& operator=(const Intrusion&) = delete;

    /// If there was no write, `rival` runs now.
    ~Intrusion();

private:
    Intrusion(void* pages, std::size_t size, std::function<void()> rival);

    static void onFault(int signal);
    void letRivalIn();

    static inline std::atomic<Intrusion*> current{nullptr};

    void* pages_;
    std::size_t size_;
    struct sigaction previous_{};
    std::atomic<bool> rivalMayRun_{false};
    std::atomic<bool> rivalHasRun_{false};
    std::jthread rival_;
};

}  // namespace eddy::testing
