#include <eddy/detail/lazy_promise.hpp>

namespace eddy::detail {

// As in the wake-up protocol, each side writes its own flag before it reads the other's, so at
// least one of them completes the promise.

Future<void> LazyPromise::future(EventExecutor* executor) {
    std::call_once(once_, [&] {
        promise_ = executor != nullptr ? Promise<void>{*executor} : Promise<void>::unbound();
        made_ = true;
    });
    if (succeeded_) {
        promise_.trySuccess();
    }
    return promise_.future();
}

void LazyPromise::trySuccess() {
    succeeded_ = true;
    if (made_) {
        promise_.trySuccess();
    }
}

void LazyPromise::setExecutor(EventExecutor& executor) {
    if (made_) {
        promise_.setExecutor(executor);
    }
}

}  // namespace eddy::detail
