#pragma once

#include <chrono>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <unordered_map>

namespace eddy::ch12 {

/// A length of time, or a moment on the store's clock.
using Millis = std::chrono::milliseconds;

/// Keys, their values and their deadlines, within a limit on memory. One thread at a time.
///
/// It reads no clock. Time stands still between calls of `setTime`, so a key cannot expire in the
/// middle of a command.
class Keyspace {
public:
    /// What a key counts for besides its bytes and its value's.
    static constexpr std::size_t kEntryOverhead = 160;

    explicit Keyspace(std::size_t capacity) noexcept : capacity_{capacity} {}

    Millis now() const noexcept { return now_; }
    void setTime(Millis now) noexcept { now_ = now; }

    /// The value, or null. The pointer lasts until the next change to that key.
    const std::string* get(std::string_view key);

    /// Nothing for a key that is missing, or that has no deadline.
    std::optional<Millis> deadlineOf(std::string_view key);

    /// These throw CommandError if there is no room. `append` keeps the deadline, and returns the
    /// value's new size.
    void set(std::string_view key, std::string_view value, std::optional<Millis> deadline = {});
    std::size_t append(std::string_view key, std::string_view tail);

    /// These return whether the key was there.
    bool expireAt(std::string_view key, Millis deadline);
    bool erase(std::string_view key);

    void clear() noexcept;

    /// Removes up to `most` keys whose deadlines have come, soonest first, and says how many.
    std::size_t removeExpired(std::size_t most);

    /// How much more would be used if `key` had a value of `size` bytes.
    std::size_t growthOf(std::string_view key, std::size_t size);

    /// Throws CommandError unless `bytes` more will fit.
    void requireRoom(std::size_t bytes);

    // lab: begin size
    /// These count expired keys that have not been removed yet.
    std::size_t size() const noexcept { return entries_.size(); }
    // lab: end size
    std::size_t usedBytes() const noexcept { return used_; }

    std::size_t capacity() const noexcept { return capacity_; }

private:
    // lab: begin state
    struct Entry {
        std::string value;
        std::optional<Millis> deadline;
    };

    /// Lets a view be looked up without a string being made of it.
    struct Hash : std::hash<std::string_view> {
        using is_transparent = void;
    };

    using Entries = std::unordered_map<std::string, Entry, Hash, std::equal_to<>>;
    using Place = Entries::iterator;

    /// The key's place, or `entries_.end()` if it is missing or has expired.
    Place find(std::string_view key);
    Place makeRoomFor(std::string_view key, std::size_t size);
    void setDeadline(Place place, std::optional<Millis> deadline);
    void remove(Place place);

    Entries entries_;
    std::set<std::pair<Millis, std::string_view>> deadlines_;  // views of the keys in entries_
    // lab: end state
    std::size_t capacity_;
    std::size_t used_ = 0;
    Millis now_{};
};

}  // namespace eddy::ch12
