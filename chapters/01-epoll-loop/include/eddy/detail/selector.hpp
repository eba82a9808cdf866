#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <system_error>
#include <vector>

#include <eddy/detail/epoll.hpp>
#include <eddy/detail/key_table.hpp>
#include <eddy/detail/selection_key.hpp>

namespace eddy::detail {

/// A key, and the part of its interest that was ready at the last select.
struct SelectedKey {
    SelectionKey key;
    Ops readyOps = Ops::None;
};

/// Why a select returned.
struct Wakeup {
    enum class Reason : std::uint8_t {
        Keys,         // at least one key is ready
        Deadline,     // it slept for the whole timeout
        Interrupted,  // it was woken on purpose, or by a signal
        Failed,       // see `error`
        Nothing,      // none of these
    };

    Reason reason = Reason::Nothing;
    std::error_code error;

    bool hasKeys() const noexcept { return reason == Reason::Keys; }
    bool failed() const noexcept { return reason == Reason::Failed; }
};

/// Waits for many descriptors at once. It is two things kept in step: the kernel's epoll set,
/// and a table of keys. One thread uses it.
class Selector {
public:
    Selector() = default;
    Selector(const Selector&) = delete;
    Selector& operator=(const Selector&) = delete;
    ~Selector() = default;

    /// Registers `fd` with no interest yet. The selector keeps `attachment` alive.
    SelectionKey registerKey(int fd, std::shared_ptr<Selectable> attachment);

    /// Waits until a key is ready, or for `timeout`.
    Wakeup select(Duration timeout = Epoll::kForever);

    /// Every valid key.
    std::vector<SelectionKey> keys();

    /// Lets go of the attachments of cancelled keys. Call it when no callback is running.
    void releaseCancelled();

    // lab: begin state
    /// What the last select found.
    std::vector<SelectedKey>& selectedKeys() noexcept { return selected_; }

    /// The kernel's half. Whoever changes it must keep it in step with the keys.
    Epoll& epoll() noexcept { return epoll_; }

private:
    friend class SelectionKey;

    void collect(std::span<const epoll_event> events);

    Epoll epoll_;
    KeyTable table_;
    std::vector<SelectedKey> selected_;
    std::vector<std::shared_ptr<Selectable>> cancelled_;
    // lab: end state
};

}  // namespace eddy::detail
