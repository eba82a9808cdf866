#pragma once

#include <eddy/connect_options.hpp>
#include <eddy/detail/adaptive_size.hpp>
#include <eddy/detail/half_closure.hpp>

#include "completion_writer.hpp"

namespace eddy::testing {

/// A connection on a Ring. It has a socket from birth, or else it connects, to one address.
class CompletionStream final : public CompletionTransport {
public:
    CompletionStream(detail::TransportOwner& owner, detail::AcceptedSocket accepted);

    void connect(const SocketAddress& remote, const Promise<void>& promise) override;
    void serve(detail::OptionRequest& request) override;
    detail::Writer& writer() noexcept override { return writer_; }
    bool isInputShutdown() const noexcept override { return halfClosure_.isInputShutdown(); }

private:
    detail::UniqueFunction<Input&> prepareInput() override;
    bool wantsMore(int count) const override;
    void endBatch(const Input& last) override;
    void onConnected(const SocketAddress& remote, const Promise<void>& promise);

    detail::AdaptiveSize size_;
    detail::HalfClosure halfClosure_;
    CompletionWriter writer_{*this};
    Delay connectTimeout_ = Duration::zero();
    std::size_t batchBytes_ = 0;
    bool filled_ = false;
};

}  // namespace eddy::testing
