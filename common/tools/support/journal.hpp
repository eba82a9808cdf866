#pragma once

#include <cstddef>
#include <mutex>
#include <string>
#include <string_view>
#include <vector>

namespace eddy::support {

/// Events in the order that they happened, on whichever threads.
class Journal {
public:
    /// From now on each line starts with the name of the thread that adds it.
    void nameThreads() noexcept { namesThreads_ = true; }

    void add(std::string line);
    std::vector<std::string> lines() const;

    /// The lines so far, which the journal then forgets.
    std::vector<std::string> take();

    /// How many lines contain `text`.
    std::size_t count(std::string_view text) const;

    /// Waits until `times` lines contain `text`. If it gives up, it retells what did happen.
    void await(std::string_view text, std::size_t times = 1) const;

private:
    mutable std::mutex mutex_;
    std::vector<std::string> lines_;
    bool namesThreads_ = false;
};

}  // namespace eddy::support
