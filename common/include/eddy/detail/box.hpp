#pragma once

#include <array>
#include <cstddef>
#include <memory>
#include <new>
#include <type_traits>
#include <typeinfo>
#include <utility>

#include <eddy/detail/type_family.hpp>

namespace eddy::detail {

/// One value of any movable type. A value of up to `Size` bytes needs no allocation.
template <std::size_t Size, bool KnowsFamily = false>
class Box {
public:
    Box() noexcept = default;

    template <typename Value, typename T = std::decay_t<Value>>
    Box(std::in_place_t /*tag*/, Value&& value) : operations_{&kOperations<T>} {
        if constexpr (kFits<T>) {
            ::new (storage_.data()) T(std::forward<Value>(value));
        } else {
            ::new (storage_.data()) Stored<T>(std::make_unique<T>(std::forward<Value>(value)));
        }
    }

    Box(Box&& other) noexcept { takeFrom(other); }

    Box& operator=(Box&& other) noexcept {
        if (this != &other) {
            reset();
            takeFrom(other);
        }
        return *this;
    }

    ~Box() { reset(); }

    bool empty() const noexcept { return operations_ == nullptr; }

    const std::type_info& type() const noexcept {
        return empty() ? typeid(void) : *operations_->type;
    }

    /// Whether the value is nearly a `T`: see type_family.hpp. It is slow.
    template <typename T>
    bool resembles() const noexcept
        requires KnowsFamily
    {
        return !empty() && isInFamilyOf<T>(operations_->throwFamily);
    }

    /// The value, which must be a `T`.
    template <typename T>
    T& get() const noexcept {
        if constexpr (kFits<T>) {
            return stored<T>(storage_.data());
        } else {
            return *stored<T>(storage_.data());
        }
    }

private:
    /// For a value that is just its bytes, the two functions are null.
    struct Operations {
        const std::type_info* type;
        void (*relocate)(void* from, void* to) noexcept;
        void (*destroy)(void* storage) noexcept;
        void (*throwFamily)();
    };

    template <typename T>
    static constexpr bool kFits = sizeof(T) <= Size && alignof(T) <= alignof(void*) &&
                                  std::is_nothrow_move_constructible_v<T>;

    template <typename T>
    using Stored = std::conditional_t<kFits<T>, T, std::unique_ptr<T>>;

    template <typename T>
    static Stored<T>& stored(void* storage) noexcept {
        return *std::launder(static_cast<Stored<T>*>(storage));
    }

    template <typename T>
    static void destroy(void* storage) noexcept {
        std::destroy_at(&stored<T>(storage));
    }

    template <typename T>
    static void relocate(void* from, void* to) noexcept {
        ::new (to) Stored<T>(std::move(stored<T>(from)));
        destroy<T>(from);
    }

    template <typename T>
    static constexpr auto familyThrower() noexcept -> void (*)() {
        if constexpr (KnowsFamily) {
            return &throwFamily<T>;
        } else {
            return nullptr;
        }
    }

    template <typename T>
    static constexpr Operations kOperations =
        std::is_trivially_copyable_v<Stored<T>>
            ? Operations{&typeid(T), nullptr, nullptr, familyThrower<T>()}
            : Operations{&typeid(T), &relocate<T>, &destroy<T>, familyThrower<T>()};

    void takeFrom(Box& other) noexcept {
        operations_ = std::exchange(other.operations_, nullptr);
        if (!empty() && operations_->relocate != nullptr) {
            operations_->relocate(other.storage_.data(), storage_.data());
        } else {
            storage_ = other.storage_;
        }
    }

    void reset() noexcept {
        const Operations* operations = std::exchange(operations_, nullptr);
        if (operations != nullptr && operations->destroy != nullptr) {
            operations->destroy(storage_.data());
        }
    }

    alignas(void*) mutable std::array<std::byte, Size> storage_{};
    const Operations* operations_ = nullptr;
};

}  // namespace eddy::detail
