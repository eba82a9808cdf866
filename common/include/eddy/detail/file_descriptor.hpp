#pragma once

#include <string_view>
#include <utility>

namespace eddy::detail {

/// Owns one file descriptor, and closes it exactly once.
class FileDescriptor {
public:
    FileDescriptor() noexcept = default;
    explicit FileDescriptor(int number) noexcept : number_{number} {}

    /// Owns the result of a call that makes a descriptor, or throws that call's error.
    static FileDescriptor from(std::string_view call, int result);

    FileDescriptor(FileDescriptor&& other) noexcept : number_{other.release()} {}
    FileDescriptor& operator=(FileDescriptor&& other) noexcept;
    ~FileDescriptor() { close(); }

    int number() const noexcept { return number_; }
    bool isOpen() const noexcept { return number_ >= 0; }

    void close() noexcept;

    /// Gives the descriptor up without closing it.
    int release() noexcept { return std::exchange(number_, -1); }

private:
    int number_ = -1;
};

}  // namespace eddy::detail
