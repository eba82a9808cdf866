#include "loop_probes.hpp"

#include "support/resources.hpp"

namespace eddy::ch02 {

Hold::Hold(EventExecutor& executor) {
    const auto entered = Promise<void>::unbound();
    executor.execute([entered, released = release_.get_future()] {
        entered.trySuccess();
        released.wait_for(support::kPatience);  // a promise that is dropped counts as kept
    });
    resultOf(entered.future());
}

Activity watch(detail::SingleThreadEventLoop& loop, Duration length, std::function<void()> begin) {
    const auto sample = [&loop] {
        return Activity{loop.passCount(), support::threadCpuTime(),
                        support::now().time_since_epoch()};
    };
    const Activity before = runOn(loop, [&] {
        begin();
        return sample();
    });
    std::this_thread::sleep_for(length);
    const Activity after = runOn(loop, sample);
    return {after.passes - before.passes, after.cpuTime - before.cpuTime,
            after.elapsed - before.elapsed};
}

}  // namespace eddy::ch02
