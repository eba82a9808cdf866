#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include <eddy/detail/ops.hpp>
#include <eddy/detail/selectable.hpp>

namespace eddy::detail {

/// Names one registration, for ever. Slots are used again, as descriptor numbers are, but each
/// use of a slot has its own generation. This is the tag that epoll hands back with an event.
struct KeyId {
    std::uint32_t slot = 0;
    std::uint32_t generation = 0;

    constexpr std::uint64_t toTag() const noexcept {
        return (std::uint64_t{generation} << 32U) | slot;
    }

    static constexpr KeyId fromTag(std::uint64_t tag) noexcept {
        return {static_cast<std::uint32_t>(tag), static_cast<std::uint32_t>(tag >> 32U)};
    }

    bool operator==(const KeyId&) const = default;
};

/// The selector's own record of what is registered. It makes no system call.
class KeyTable {
public:
    struct Entry {
        int fd = -1;
        Ops interest = Ops::None;
        std::shared_ptr<Selectable> attachment;
    };

    /// Records a descriptor with no interest yet.
    KeyId add(int fd, std::shared_ptr<Selectable> attachment);

    /// The entry, or null if it has been removed. The pointer lasts until the next `add`.
    Entry* find(KeyId id) noexcept;

    /// Removes an entry that exists, and returns its attachment.
    std::shared_ptr<Selectable> remove(KeyId id);

    std::vector<KeyId> ids() const;

private:
    // lab: begin state
    struct Slot {
        std::uint32_t generation = 0;
        Entry entry;
    };

    std::vector<Slot> slots_;
    std::vector<std::uint32_t> freeSlots_;
    // lab: end state
};

}  // namespace eddy::detail
