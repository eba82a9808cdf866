#pragma once

#include <eddy/detail/key_table.hpp>

namespace eddy::detail {

class Selector;

/// One descriptor's registration with a selector. It is a small handle: copy it freely, and use
/// it on the selector's thread. Once it is cancelled it has no interest, and changes are ignored.
class SelectionKey {
public:
    /// A key that was never valid.
    SelectionKey() noexcept = default;
    SelectionKey(Selector& selector, KeyId id) noexcept : selector_{&selector}, id_{id} {}

    bool isValid() const noexcept { return entry() != nullptr; }
    KeyId id() const noexcept { return id_; }

    Ops interestOps() const noexcept;

    /// Throws std::system_error if the kernel refuses; the interest is then as it was.
    void setInterestOps(Ops interest);

    /// Ends the registration. Do this before closing the descriptor.
    /// The attachment lives on until the end of the loop's pass.
    void cancel();

    /// These two need a valid key.
    int fd() const noexcept { return entry()->fd; }
    Selectable& attachment() const noexcept { return *entry()->attachment; }

    bool operator==(const SelectionKey&) const = default;

private:
    KeyTable::Entry* entry() const noexcept;

    Selector* selector_ = nullptr;
    KeyId id_;
};

}  // namespace eddy::detail
