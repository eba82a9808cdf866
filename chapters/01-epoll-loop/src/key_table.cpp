#include <utility>

#include <eddy/detail/key_table.hpp>

namespace eddy::detail {

// lab: begin table
KeyId KeyTable::add(int fd, std::shared_ptr<Selectable> attachment) {
    if (freeSlots_.empty()) {
        slots_.emplace_back();
        freeSlots_.push_back(static_cast<std::uint32_t>(slots_.size() - 1));
    }
    const std::uint32_t slot = freeSlots_.back();
    freeSlots_.pop_back();
    slots_[slot].entry = {.fd = fd, .attachment = std::move(attachment)};
    return {slot, slots_[slot].generation};
}

KeyTable::Entry* KeyTable::find(KeyId id) noexcept {
    const bool live = id.slot < slots_.size() && slots_[id.slot].generation == id.generation;
    return live ? &slots_[id.slot].entry : nullptr;
}

std::shared_ptr<Selectable> KeyTable::remove(KeyId id) {
    freeSlots_.push_back(id.slot);
    Slot& slot = slots_[id.slot];
    ++slot.generation;  // every copy of `id`, in the kernel or in a ready list, is now stale
    return std::exchange(slot.entry, {}).attachment;
}

std::vector<KeyId> KeyTable::ids() const {
    std::vector<KeyId> live;
    for (std::uint32_t slot = 0; slot < slots_.size(); ++slot) {
        if (slots_[slot].entry.attachment) {
            live.push_back({slot, slots_[slot].generation});
        }
    }
    return live;
}
// lab: end table

}  // namespace eddy::detail
