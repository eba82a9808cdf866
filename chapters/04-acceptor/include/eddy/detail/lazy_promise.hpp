#pragma once

#include <atomic>
#include <mutex>

#include <eddy/future.hpp>

namespace eddy::detail {

/// A promise that takes no memory until someone asks for its future. Nobody asks for most
/// channels' close future, and it would be a tenth of an idle connection. Any thread.
class LazyPromise {
public:
    /// Its listeners run on `executor`, or with null, wherever it is completed.
    Future<void> future(EventExecutor* executor);

    /// For a future that was asked for before it had an executor.
    void setExecutor(EventExecutor& executor);

    void trySuccess();

private:
    Promise<void> promise_;
    std::once_flag once_;
    std::atomic<bool> made_{false};
    std::atomic<bool> succeeded_{false};
};

}  // namespace eddy::detail
