#pragma once

#include "completion_transport.hpp"

namespace eddy::testing {

/// A listener on a Ring.
class CompletionListener final : public CompletionTransport {
public:
    using ChildFactory = Message (*)(detail::AcceptedSocket);

    CompletionListener(detail::TransportOwner& owner, ChildFactory makeChild)
        : CompletionTransport{owner, {}}, makeChild_{makeChild} {}

private:
    void doBind(const SocketAddress& address) override {
        socket().use(socket().fresh(address.family()));
        socket().bind(address);
        socket().listen(SOMAXCONN);
        ring().attach();
        establish(socket().localAddress(), {});
    }

    detail::UniqueFunction<Input&> prepareInput() override {
        return [this](Input& input) {
            if (std::optional<detail::AcceptedSocket> accepted = socket().accept()) {
                input.message.emplace(makeChild_(std::move(*accepted)));
            }
        };
    }

    bool wantsMore(int count) const override { return count < 16; }

    ChildFactory makeChild_;
};

}  // namespace eddy::testing
