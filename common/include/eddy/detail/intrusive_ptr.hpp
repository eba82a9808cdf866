#pragma once

#include <atomic>
#include <cstdint>
#include <utility>

namespace eddy::detail {

using OwnerCount = std::atomic<std::uint32_t>;

/// Like std::shared_ptr, but the count is in the object: an OwnerCount called `owners_`. So it is
/// half the size, and a plain pointer is enough to make one.
template <typename T>
class IntrusivePtr {
public:
    IntrusivePtr() noexcept = default;

    /// `object` came from `new`, or else counts one owner that never lets go.
    explicit IntrusivePtr(T* object) noexcept : object_{object} {
        if (object_ != nullptr) {
            object_->owners_.fetch_add(1, std::memory_order_relaxed);
        }
    }

    IntrusivePtr(const IntrusivePtr& other) noexcept : IntrusivePtr{other.object_} {}
    IntrusivePtr(IntrusivePtr&& other) noexcept : object_{std::exchange(other.object_, nullptr)} {}

    IntrusivePtr& operator=(IntrusivePtr other) noexcept {
        std::swap(object_, other.object_);
        return *this;
    }

    ~IntrusivePtr() {
        if (object_ != nullptr && object_->owners_.fetch_sub(1, std::memory_order_acq_rel) == 1) {
            destroy(object_);
        }
    }

    T* get() const noexcept { return object_; }
    T& operator*() const noexcept { return *object_; }
    T* operator->() const noexcept { return object_; }

private:
    [[gnu::noinline]] static void destroy(T* object) noexcept { delete object; }

    T* object_ = nullptr;
};

}  // namespace eddy::detail
