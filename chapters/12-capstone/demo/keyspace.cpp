#include "keyspace.hpp"

#include "command_error.hpp"

namespace eddy::ch12 {

// lab: begin keeping
namespace {

std::size_t costOf(std::string_view key, std::size_t size) noexcept {
    return Keyspace::kEntryOverhead + key.size() + size;
}

}  // namespace

Keyspace::Place Keyspace::find(std::string_view key) {
    const auto place = entries_.find(key);
    if (place != entries_.end() && place->second.deadline && *place->second.deadline <= now_) {
        remove(place);
        return entries_.end();
    }
    return place;
}

std::size_t Keyspace::removeExpired(std::size_t most) {
    std::size_t removed = 0;
    for (; removed < most && !deadlines_.empty() && deadlines_.begin()->first <= now_; ++removed) {
        remove(entries_.find(deadlines_.begin()->second));
    }
    return removed;
}

const std::string* Keyspace::get(std::string_view key) {
    const auto place = find(key);
    return place != entries_.end() ? &place->second.value : nullptr;
}

std::optional<Millis> Keyspace::deadlineOf(std::string_view key) {
    const auto place = find(key);
    return place != entries_.end() ? place->second.deadline : std::nullopt;
}

void Keyspace::set(std::string_view key, std::string_view value, std::optional<Millis> deadline) {
    const auto place = makeRoomFor(key, value.size());
    std::string& stored = place->second.value;
    stored = value;
    if (stored.capacity() > 2 * stored.size()) {
        stored.shrink_to_fit();  // or a key would keep its largest value's memory, uncounted
    }
    setDeadline(place, deadline);
}

std::size_t Keyspace::append(std::string_view key, std::string_view tail) {
    const std::string* old = get(key);
    const std::size_t size = (old != nullptr ? old->size() : 0) + tail.size();
    return makeRoomFor(key, size)->second.value.append(tail).size();
}

bool Keyspace::expireAt(std::string_view key, Millis deadline) {
    if (deadline <= now_) {
        return erase(key);
    }
    const auto place = find(key);
    if (place != entries_.end()) {
        setDeadline(place, deadline);
    }
    return place != entries_.end();
}

bool Keyspace::erase(std::string_view key) {
    const auto place = find(key);
    if (place == entries_.end()) {
        return false;
    }
    remove(place);
    return true;
}

void Keyspace::clear() noexcept {
    deadlines_.clear();
    entries_ = Entries{};  // `clear` would keep the buckets, and wipe them all again each time
    used_ = 0;
}

std::size_t Keyspace::growthOf(std::string_view key, std::size_t size) {
    const std::string* old = get(key);
    return old != nullptr ? size - std::min(size, old->size()) : costOf(key, size);
}

void Keyspace::requireRoom(std::size_t bytes) {
    while (used_ + bytes > capacity_) {
        if (removeExpired(1) == 0) {
            throw CommandError{"OOM the store is full: the limit is " + std::to_string(capacity_) +
                               " bytes"};
        }
    }
}

/// The key's entry, made if need be, and already counted as holding `size` bytes.
Keyspace::Place Keyspace::makeRoomFor(std::string_view key, std::size_t size) {
    auto place = find(key);
    const std::size_t before =
        place != entries_.end() ? costOf(key, place->second.value.size()) : 0;
    const std::size_t after = costOf(key, size);
    requireRoom(after - std::min(after, before));
    if (before == 0) {
        place = entries_.emplace(key, Entry{}).first;
    }
    used_ = used_ - before + after;
    return place;
}

void Keyspace::setDeadline(Place place, std::optional<Millis> deadline) {
    auto& [key, entry] = *place;
    if (entry.deadline) {
        deadlines_.erase({*entry.deadline, key});
    }
    entry.deadline = deadline;
    if (deadline) {
        deadlines_.emplace(*deadline, key);
    }
}

void Keyspace::remove(Place place) {
    setDeadline(place, std::nullopt);
    used_ -= costOf(place->first, place->second.value.size());
    entries_.erase(place);
}
// lab: end keeping

}  // namespace eddy::ch12
