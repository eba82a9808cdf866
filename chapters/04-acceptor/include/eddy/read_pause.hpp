#pragma once

#include <memory>
#include <utility>

namespace eddy {

namespace detail {
class Transport;
}

/// While one of these is held, its channel does not read. Pauses are counted, so that one reason
/// to resume cannot undo another reason to wait. It may outlive its channel, and may be released
/// on any thread.
class [[nodiscard]] ReadPause {
public:
    /// Holds nothing.
    ReadPause() noexcept = default;

    ReadPause(ReadPause&& other) noexcept = default;
    ReadPause& operator=(ReadPause&& other) noexcept;
    ~ReadPause() { release(); }

    /// Whether it is holding a channel back.
    explicit operator bool() const noexcept { return !transport_.expired(); }

    void release() noexcept;

private:
    friend class detail::Transport;

    explicit ReadPause(std::weak_ptr<detail::Transport> transport) noexcept
        : transport_{std::move(transport)} {}

    std::weak_ptr<detail::Transport> transport_;
};

}  // namespace eddy
